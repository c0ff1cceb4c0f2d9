"""A virtual RCX: its devices, its ROM, and what runs on them."""
