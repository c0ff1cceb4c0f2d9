"""The `native` target: machine code for the H8/300, which is the firmware of the brick."""
