"""Opcodes, limits and image files: all that the host may know of a back end."""
