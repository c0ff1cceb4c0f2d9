"""The IR's types, and ranges of integers."""

from enum import Enum
from typing import NamedTuple


class Bounds(NamedTuple):
    """Both ends are included."""

    low: int
    high: int


class Type(Enum):
    """The integer types are in order of preference for storage. A target's `int` is INT16 or INT32."""

    UINT8 = "u8", 1, Bounds(0, 255)
    INT8 = "i8", 1, Bounds(-128, 127)
    INT16 = "i16", 2, Bounds(-32768, 32767)
    UINT16 = "u16", 2, Bounds(0, 65535)
    INT32 = "i32", 4, Bounds(-(2**31), 2**31 - 1)
    FLOAT = "float", 4, Bounds(-(2**31), 2**31 - 1)  # IEEE single. Its range stands for "nothing is known".

    def __init__(self, label: str, size: int, bounds: Bounds) -> None:
        self.label = label
        self.size = size  # In bytes.
        self.bits = 8 * size
        self.bounds = bounds

    def holds(self, value: int) -> bool:
        return self.bounds.low <= value <= self.bounds.high

    def wrap(self, value: int) -> int:
        """What two's complement arithmetic of this width makes of a number."""
        return (value - self.bounds.low) % (1 << self.bits) + self.bounds.low


def narrowest(values: Bounds) -> Type:
    return next((each for each in Type if all(map(each.holds, values))), Type.INT32)
