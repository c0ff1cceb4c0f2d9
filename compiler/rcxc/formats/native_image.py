"""A native image: its header, and what the PC and the simulator may know of it while it runs."""

import struct
from enum import Enum, IntEnum, auto
from typing import NamedTuple

START = 0x8000
END = 0xEE5E  # The ROM's variables follow, and a download must not reach them.
SIGNATURE = b"rcxpy\x01"  # The last byte is the version of everything in this file.
# A jump, the signature, the lowest address of the log, and the routine that adds to it, or 0.
HEADER = struct.Struct(f">4x{len(SIGNATURE)}sHH")
UNIT = "image"  # Of every mark. Offsets count from `START`.
VERSION_MARK = b"py\x00" + SIGNATURE[-1:]  # In place of a firmware's version, in the reply to `Op.VERSIONS`.
LONGEST_READ = 64  # Bytes of memory that the PC may ask for at once.

LOG_TOP = 0xF000  # The log grows down from here, over the variables of the ROM, which is no longer running.
LOG_ENTRY = struct.Struct(">H4s")  # A `Tag`, and a value.
RECORD_BYTES = 32


class Variable(IntEnum):
    """The runtime's variables that have fixed addresses."""

    RANDOM_STATE = 0xFF00  # Four bytes, which begin as whatever the RAM holds.
    LOG_POINTER = 0xFF04  # The address of the newest entry. What follows is cleared at power-on.
    NUMBER = 0xFF06  # Four bytes.
    BATTERY = 0xFF0A  # The converter's word: the raw reading times 64.
    MOTORS = 0xFF0C  # For each motor, its bits of the latch, and in which ticks of eight it gets them.
    FRAME_NEXT = 0xFF12  # The addresses of what has yet to be sent, and of its end.
    FRAME_END = 0xFF14
    NOTE_HERTZ = 0xFF16
    NOTE_SOUND = 0xFF18  # A byte: 0 for a tone, or 1 plus a built-in sound's number. Written as it begins.
    NOTE_TICKS = 0xFF19  # A byte, in 10 ms.
    STATE = 0xFF1A  # A byte: a `State`.
    NEWS = 0xFF1B  # A byte: `News`, written after `NUMBER`.
    LAMP = 0xFF1C  # A byte: `SENDING` from the start of a packet to its end.


VARIABLES_END = 0xFF1E
SENDING = 0x80


class State(IntEnum):
    STOPPED = 0
    RUNNING = 1
    FAILED = 2  # Plus the place in `FAULT_NAMES`. `NUMBER` is the line.


# The names of the IR's faults. Images hold their places, so add only at the end.
FAULT_NAMES = (
    "OVERFLOW", "ZERO_DIVISOR", "BAD_INDEX", "NEGATIVE_SHIFT", "BAD_VALUE", "ASSERTION",
    "FLOAT_OVERFLOW", "NO_ROOM", "TOO_DEEP", "UNCAUGHT",
)  # fmt: skip


class News(IntEnum):
    """What the display has yet to draw."""

    SHOWN = 1  # Plus 16 for each decimal.
    BLANK = 2
    TEXT = 4  # With `BLANK`, since it takes the number's place.


class Tag(IntEnum):
    """What an entry of the log holds."""

    INTEGER = 1
    FLOAT = 2
    FORMAT = 3


class Source(Enum):
    CONSTANT = auto()
    REGISTER = auto()
    STACK = auto()


class Operand(NamedTuple):
    words: tuple[tuple[Source, int], ...]  # The high one first.
    is_signed: bool


class Probe(NamedTuple):
    """Where the operands of an operation are as it begins, so that the simulator can name their values."""

    operator: str
    operands: tuple[Operand, ...]


class LogEntry(NamedTuple):
    tag: int
    value: int | float


def is_native(image: bytes) -> bool:
    return len(image) >= HEADER.size and HEADER.unpack_from(image)[0] == SIGNATURE


def number_in(tag: int, value: bytes) -> int | float:
    number: int | float = struct.unpack(">f" if tag == Tag.FLOAT else ">i", value)[0]
    return number


def read_log(memory: bytes) -> list[LogEntry]:
    """The oldest first, from the bytes between the log's pointer and `LOG_TOP`."""
    return [LogEntry(tag, number_in(tag, value)) for tag, value in LOG_ENTRY.iter_unpack(memory)][::-1]


def log_room(header: bytes) -> int:
    """How many entries the log takes. Later ones are lost."""
    lowest: int = HEADER.unpack_from(header)[1]
    return (LOG_TOP - lowest) // LOG_ENTRY.size


def srecords(image: bytes) -> str:
    """A firmware file, as nqc and firmdl3 read it."""
    data = (
        _record(1, START + at, image[at : at + RECORD_BYTES]) for at in range(0, len(image), RECORD_BYTES)
    )
    return "".join([_record(0, 0, SIGNATURE[:-1]), *data, _record(9, START, b"")])


def _record(kind: int, address: int, data: bytes) -> str:
    body = struct.pack(">BH", len(data) + 3, address) + data
    return f"S{kind}{body.hex().upper()}{~sum(body) & 0xFF:02X}\n"


FILE_SIGNATURE = _record(0, 0, SIGNATURE[:-1]).strip().encode()
