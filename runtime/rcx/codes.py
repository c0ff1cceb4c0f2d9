"""The game's wire codes. Robots and the PC both import this file, so each is defined once.

A code sets one item to an absolute value or asks for a report, so any code is safe to repeat.
0 is unused: LEGO's firmware takes it for "no message".
"""

from enum import IntEnum
from typing import Final

COMPACT_ROBOTS: Final = 8
CLASSIC_ROBOTS: Final = 4
SILENCE: Final = 2500  # Milliseconds without a word from the PC. A robot then stands still within 3 s.


class Move(IntEnum):
    """Three times the left wheel's way plus the right's, where 0 is backwards, 1 still and 2 forwards."""

    BACK = 0
    BACK_RIGHT = 1
    SPIN_LEFT = 2
    BACK_LEFT = 3
    STOP = 4
    LEFT = 5
    SPIN_RIGHT = 6
    RIGHT = 7
    FORWARD = 8


class Phase(IntEnum):
    RESET = 0  # Stand still, and forget all hits and any stun.
    HOLD = 1  # Stand still.
    PLAY = 2
    ALONE = 3  # Only in reports: the robot has not been told a phase since it started.


class Condition(IntEnum):
    FINE = 0
    STUNNED = 1
    STUCK = 2  # The shield or the bumper stays pressed.
    JAMMED = 3  # The hammer did not come back up.


# An order is a `Move`, with or without the action: a strike of the hammer, or a bug's mouth.
ACTION: Final = 9  # Plus a move.
FREE: Final = 2 * ACTION  # Nobody steers.
ORDERS: Final = FREE + 1

# Each robot has a block of codes: its orders, and then these two.
REQUEST: Final = ORDERS  # Report.
ACKNOWLEDGE: Final = ORDERS + 1  # The PC knows that you have restarted.
BLOCK: Final = ORDERS + 2


def first_code(number: int) -> int:
    """Where the block of robot `number`, from 1, begins."""
    return 1 + (number - 1) * BLOCK


# Codes for all robots. Each but the first is followed by the values of its item.
CALL: Final = first_code(COMPACT_ROBOTS + 1)  # Report, if you were stunned since your last report.
PHASE: Final = CALL + 1  # Plus a `Phase`.
OPERATOR: Final = PHASE + 3  # Plus the number of the robot that the operator steers, or 0.
POWER: Final = OPERATOR + COMPACT_ROBOTS + 1  # Plus the bugs' power: 0 is one `POWER_STEP`, in percent.
POWER_STEP: Final = 10
STUN: Final = POWER + 100 // POWER_STEP  # Plus the seconds that a stun lasts.
SHORTEST_STUN: Final = 3
LONGEST_STUN: Final = 15
USUAL_POWER: Final = 70  # What a robot goes by until the PC says otherwise.
USUAL_STUN: Final = 5

# A game's own commands. Each robot has a block of these too, and keeps the last that it was given.
COMMAND: Final = STUN + LONGEST_STUN + 1
COMMANDS: Final = (256 - COMMAND) // COMPACT_ROBOTS


def first_command(number: int) -> int:
    return COMMAND + (number - 1) * COMMANDS


# A report is an opcode which LEGO's firmware ignores, and three bytes:
#   16 * (number - 1) + 4 * phase + flags;  hits modulo 256;  4 * life + condition.
# A game's second and third counters follow, each in a byte. The opcode gives the length.
REPORTS: Final = (0x53, 0xD4, 0xF5)
COUNTERS: Final = len(REPORTS)
# Every second one has the toggle bit: LEGO's firmware may answer if it hears one opcode twice in a row.
TOGGLE: Final = 0x08
REPORT_LENGTH: Final = 4  # With one counter.
NUMBER_UNIT: Final = 16
PHASE_UNIT: Final = 4
RESTARTED: Final = 1  # A new life, which the PC has not acknowledged.
BY_RESET: Final = 2  # That life began with a reset, so the robot has not been switched off since.
HIT_COUNTS: Final = 256
FIRST_HIT_COUNT: Final = 252  # So that the counter wraps in every game, and not once a year.
LIFE_UNIT: Final = 4
LIVES: Final = 64  # A robot draws its life at each start and reset, to differ from its past and from a twin.
