"""A model of the ROM: its packet receiver, and its loader for firmware."""
