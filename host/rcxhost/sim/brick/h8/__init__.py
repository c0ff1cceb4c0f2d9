"""An H8/300 processor that translates its code to Python. It knows nothing of the RCX."""
