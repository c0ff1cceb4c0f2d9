"""The wire codes of board mode. The pieces and the PC both import them.

LEGO's firmware takes one byte at a time, so an order travels as four messages: address, high digit, low
digit and check. Each has a range of its own, so that a robot can tell them apart after losing some.
"""

from enum import IntEnum
from typing import Final

ROBOTS: Final = 32

# Crossings are numbered `row * COLUMNS + column`, from the corner at Red's left hand.
COLUMNS: Final = 11
ROWS: Final = 12


class Heading(IntEnum):
    """Clockwise. Red's pieces face north."""

    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3


HEADINGS: Final = 4
NEXT_CROSSING: Final = (COLUMNS, 1, -COLUMNS, -1)  # For each heading.

# A prime above any robot number: one wrong digit, or the wrong robot, always fails the check.
BASE: Final = 53

ASK: Final = 0  # Plus a robot's number: report.
ADDRESS: Final = ASK + ROBOTS  # Plus a robot's number: an order for it follows.
HIGH: Final = ADDRESS + ROBOTS + 1  # Plus a digit.
LOW: Final = HIGH + BASE
CHECK: Final = LOW + BASE

# The two digits make `(deed * HEADINGS + heading) * SEQUENCES + sequence`.
SEQUENCES: Final = 4
# A deed below DRIVE is a crossing: the robot stands there, with that heading.
DRIVE: Final = COLUMNS * ROWS  # Plus a count: turn to the heading, and drive so many crossings.
ARRIVE: Final = DRIVE + ROWS  # The same, and then sound.


class Status(IntEnum):
    """A report is five bytes: robot number, sequence number, status, crossing and heading."""

    UNPLACED = 0  # Just started: it refuses to drive until it is told where it stands.
    READY = 1
    DRIVING = 2
    BLOCKED = 3  # It met something, and has backed to the crossing before.
    LOST = 4  # It found no line in time, and has stopped.


def check_digit(robot: int, high: int, low: int) -> int:
    return (robot + 7 * high + 3 * low) % BASE
