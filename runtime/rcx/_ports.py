"""The brick's six ports, and what an output can do."""

from enum import Enum, IntEnum


class Port(Enum):
    """Motors go on A, B and C; sensors on S1, S2 and S3."""

    # A motor's value is its bit in the firmware's masks.
    A = 1
    B = 2
    C = 4
    S1 = 8
    S2 = 9
    S3 = 10


class MotorMode(IntEnum):
    """In the ROM's numbers."""

    FORWARD = 1
    REVERSE = 2
    BRAKE = 3
    COAST = 4
