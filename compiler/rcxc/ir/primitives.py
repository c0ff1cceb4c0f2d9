"""The primitives: every reading and effect that the IR can ask of a brick.

The `rcx` API is built on the functions of the same names, in lower case, in `rcx._brick`. Ports count from 0.
"""

from enum import Enum, auto
from typing import NamedTuple


class Device(NamedTuple):
    """Something that a program says is built onto the brick. It costs nothing, and shapes the simulated body.

    The kinds, with their numbers, are "sensor" (port, the ROM's type), "motor" (mask, 1 if it is reversed),
    "drive base" (left mask, right mask), "wheels" (diameter, track, in millimetres) and "encoder" (a rotation
    sensor's port, its motor's mask, its turns for each of the wheel's).
    """

    kind: str
    numbers: tuple[float, ...]


class Reading(Enum):
    SENSOR_RAW = auto()  # (port): 0-1023.
    SENSOR_BOOLEAN = auto()  # (port): 0 or 1, with the ROM's hysteresis.
    SENSOR_VALUE = auto()  # (port): as the port's mode converts it.
    BATTERY = auto()  # Millivolts.
    TICKS = auto()  # A free-running count of 10 ms, modulo 32768.
    RANDOM = auto()  # (n): 0..n, for n up to 32767. The back end seeds it, differently on each brick.
    MESSAGE = auto()  # The newest one-byte message, or 0.
    # (i): data byte i, 0-4, of the newest `05` packet. Byte 0 is 0 if none has come since
    # CLEAR_HEARD. On LEGO's firmware none ever comes.
    HEARD = auto()
    # These two, and TEXT, are only for targets with `has_panel`.
    BUTTONS = auto()  # Those that are down, without their bounce: 1 is View, and 2 is Prgm.
    REMOTE = auto()  # The 16 keys of LEGO's remote control. They count as released after 150 ms of silence.


class Effect(Enum):
    """Arguments in capitals are always constants."""

    MOTOR = auto()  # (MASK, MODE, power): A is 1, B 2, C 4. Power is never negative; above 7 means 7.
    SET_SENSOR = auto()  # (PORT, TYPE, MODE), in the ROM's numbers. Powers the sensor if its type needs it.
    CLEAR_SENSOR = auto()  # (PORT): the converted value becomes 0.
    TONE = auto()  # (hertz, ticks): queue a tone of 1-255 times 10 ms. It does not block.
    SOUND = auto()  # (NUMBER): queue system sound 0-5.
    PRINT = auto()  # (value): log an integer, and show it.
    LOG = auto()  # (value): log an integer or a float, and leave the display as it is.
    BEGIN_PRINT = auto()  # (NUMBER): log a format's number, so that it can be told from the values.
    SHOW = auto()  # (DECIMALS, value): on the display, with 0-3 digits after a point. It is not output.
    TEXT = auto()  # (nine BYTES): the display's memory, from `rcxc.formats.lcd`.
    CLEAR_DISPLAY = auto()
    SEED = auto()  # (value)
    SEND_MESSAGE = auto()  # (value): its low byte. It does not block, and may be lost if one is on its way.
    CLEAR_MESSAGE = auto()
    CLEAR_HEARD = auto()
    LOAD_PACKET = auto()  # (INDEX, value): its low byte goes to place 0-5 of the packet; 0 is the opcode.
    SEND_PACKET = auto()  # (LENGTH): send that many bytes in the standard framing. They stay loaded.
    IR_RANGE = auto()  # (IS_LONG)
    NOTE = auto()  # (value): nothing happens, but the simulator keeps it for the message of the next `Fail`.


# How many of an effect's leading arguments are constants.
CONSTANT_ARGUMENTS = {
    Effect.MOTOR: 2,
    Effect.SET_SENSOR: 3,
    Effect.SHOW: 1,
    Effect.TEXT: 9,
    Effect.BEGIN_PRINT: 1,
} | dict.fromkeys(
    (Effect.CLEAR_SENSOR, Effect.SOUND, Effect.LOAD_PACKET, Effect.SEND_PACKET, Effect.IR_RANGE), 1
)
