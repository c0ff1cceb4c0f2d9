"""The three downloads and the questions around them, free of I/O and of the clock."""
