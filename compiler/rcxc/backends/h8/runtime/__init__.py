"""What a native program runs on. docs/native.md gives the design.

In the assembly, a name that begins with `rt_` is for the back end. A routine takes and gives a word in r0,
and 32 bits in r0:r1; a second operand follows. It may destroy r0-r3, and keeps r4-r6.
"""
