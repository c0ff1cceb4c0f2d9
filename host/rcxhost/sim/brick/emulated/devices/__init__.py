"""The registers of the H8/3292, and what the RCX has on its pins."""
