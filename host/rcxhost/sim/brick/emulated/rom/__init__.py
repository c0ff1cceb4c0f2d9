"""A stand-in for LEGO's ROM, in Python but for the interrupt dispatchers."""
