"""What the cars and the rules say to each other. Both import this file."""

from enum import IntEnum
from typing import Final

GATES: Final = 3  # In a lap: light grey, dark grey, and the black finish line.


class Counter(IntEnum):
    GATE = 0
    WRONG_GATE = 1


class Flag(IntEnum):
    NONE = 0
    LAST_LAP = 1
