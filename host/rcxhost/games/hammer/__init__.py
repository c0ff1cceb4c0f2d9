"""The hammer-and-bugs game. `Game` is free of I/O; `HammerRig` gives it towers and a control box."""
