"""A brick on a tether: the PC runs the program, and the brick only moves and measures."""
