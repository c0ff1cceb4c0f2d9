"""The hammer-and-bugs game. `Game` is free of I/O; `Runner` gives it towers, a control box and a clock."""
