"""What a PC can say to the box. Outputs are numbered 1 to 8, for A to H.

LEGO published no protocol. These bytes come from the public drivers; the thesis's table has "on" and "off"
wrong, and probably left and right for several outputs too. The driver sends only commands that no source
disputes. No source says for sure which byte starts the flashing mode, so that mode is not here.
"""

from collections.abc import Iterable
from enum import IntEnum

BAUD = 9600
BYTE_SECONDS = 10 / BAUD
PORTS = range(1, 9)
OUTPUT_LETTERS = "ABCDEFGH"
FULL_POWER = 8

KNOCK_TEXT = b"###Do you byte, when I knock?$$$"
ANSWER = b"###Just a bit off the block!$$$"


class Op(IntEnum):
    KEEP_ALIVE = 0x02
    DISCONNECT = 0x70
    # Plus the output, counted from 0.
    ON_LEFT = 0x10
    ON_RIGHT = 0x18
    REVERSE = 0x20
    ON = 0x28
    FLOAT = 0x30
    OFF = 0x38
    SET_LEFT = 0x40
    SET_RIGHT = 0x48
    ON_FOR = 0xC0  # Then tenths of a second.
    # Then a mask of outputs.
    OFF_MASK = 0x90
    ON_MASK = 0x91
    NO_POWER_MASK = 0x92
    SET_RIGHT_MASK = 0x93
    SET_LEFT_MASK = 0x94
    REVERSE_MASK = 0x95
    POWER_MASK = 0xB0  # Plus the level, counted from 0.


KEEP_ALIVE = bytes([Op.KEEP_ALIVE])
DISCONNECT = bytes([Op.DISCONNECT])
KNOCK = DISCONNECT + b"\0" + KNOCK_TEXT


def index(port: int) -> int:
    if port not in PORTS:
        raise ValueError(f"the box has ports 1 to 8, not {port}")
    return port - 1


def mask(outputs: Iterable[int]) -> int:
    return sum({1 << index(output) for output in outputs})


def switch_on(outputs: Iterable[int]) -> bytes:
    return bytes([Op.ON_MASK, mask(outputs)])


def switch_off(outputs: Iterable[int]) -> bytes:
    return bytes([Op.OFF_MASK, mask(outputs)])


def set_power(outputs: Iterable[int], level: int) -> bytes:
    if not 1 <= level <= FULL_POWER:
        raise ValueError(f"the box has power levels 1 to {FULL_POWER}, not {level}")
    return bytes([Op.POWER_MASK + level - 1, mask(outputs)])


def set_direction(output: int, leftward: bool) -> bytes:
    return bytes([(Op.SET_LEFT if leftward else Op.SET_RIGHT) + index(output)])
