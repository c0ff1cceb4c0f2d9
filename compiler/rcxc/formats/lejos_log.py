"""How a leJOS image hands the simulator what the display cannot take: wide numbers, floats and formats.

It calls a routine of the ROM that is meant to start the motors' driver, and is empty. The arguments are a
kind, and the high and the low half of a word.
"""

import struct

LOG_ROUTINE = 0x1A4A
FORMAT, INT, FLOAT = 0x7100, 0x7101, 0x7102


def read_entry(kind: int, high: int, low: int) -> tuple[int | float, int] | None:
    """The value and its origin, unless the call is the firmware's own."""
    if kind not in (FORMAT, INT, FLOAT):
        return None
    return struct.unpack(">f" if kind == FLOAT else ">i", struct.pack(">HH", high, low))[0], kind
