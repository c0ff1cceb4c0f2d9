"""What the PC asks of the program that tries a brick. Both sides import this file."""

from enum import IntEnum
from typing import Final

SHOWN: Final = 1234
TIME: Final = 800  # Milliseconds for which a motor runs, or the speaker sounds.


class Errand(IntEnum):
    """Each is a message. The reply repeats it, and adds a reading in two bytes."""

    READ_1 = 241
    READ_2 = 242
    READ_3 = 243
    RUN_A = 244
    RUN_B = 245
    RUN_C = 246
    BATTERY = 247
    BEEP = 248
    SHOW = 249
    END = 250
