"""The stock-car game's counters and commands. Cars and the PC both import this file."""

from enum import IntEnum


class Bumper(IntEnum):
    """Each has a counter. The first two are at the front."""

    LEFT = 0
    RIGHT = 1
    REAR = 2


class Wear(IntEnum):
    """The PC's command: how the car must drive."""

    FINE = 0
    SLOW = 1
    PULLS_LEFT = 2
    PULLS_RIGHT = 3
    BROKEN = 4
