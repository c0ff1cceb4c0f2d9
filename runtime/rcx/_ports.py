"""The brick's six ports."""

from enum import Enum


class Port(Enum):
    """Motors go on A, B and C; sensors on S1, S2 and S3."""

    # A motor's value is its bit in the firmware's masks.
    A = 1
    B = 2
    C = 4
    S1 = 8
    S2 = 9
    S3 = 10
