"""Register allocation: from any number of registers to the brick's slots."""
