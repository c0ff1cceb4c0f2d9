"""What lowering must know of the whole IR program before it writes any code."""
