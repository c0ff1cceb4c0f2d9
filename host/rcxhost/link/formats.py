"""What is inside the packets of downloads and queries. The PC and the virtual bricks both use these."""

import struct
from enum import IntEnum
from typing import NamedTuple, Self

from rcxc.formats import limits
from rcxc.formats.lego_image import Kind
from rcxc.formats.opcodes import Op
from rcxhost.link.firmware_image import FirmwareImage

BLOCK_HEAD = struct.Struct("<BHH")  # Opcode, number and length.
LEJOS_BEGIN = Op.POLL  # leJOS has its own meaning for this opcode.
LOG_ENTRY = struct.Struct("<Bh")  # Type and value.
LOG_COUNT_TYPE = 0xFF  # The type of the datalog's first entry, whose value is the number in use.
CHUNK_COUNTS = {Kind.SUB: limits.SUBS, Kind.TASK: limits.TASKS}
# The program (from 0), kind and number behind each address of the memory map, but for its last four.
MAP_ORDER = tuple(
    (program, kind, number)
    for kind, count in CHUNK_COUNTS.items()
    for program in range(limits.PROGRAMS)
    for number in range(count)
)
MEMORY_MAP = struct.Struct(f">{len(MAP_ORDER) + 4}H")


class Status(IntEnum):
    """The byte that follows the opcode in replies during a download."""

    OK = 0
    NO_MEMORY = 1
    LEJOS_NOT_BEGUN = 1
    BAD_NUMBER = 2
    BAD_BLOCK_SUM = 3
    BAD_IMAGE_SUM = 4
    NOT_BEGUN = 6


class Block(NamedTuple):
    """Part of a download, as it has arrived."""

    number: int
    data: bytes
    is_sound: bool

    @classmethod
    def parse(cls, body: bytes) -> Self:
        data = body[BLOCK_HEAD.size : -1]
        return cls(BLOCK_HEAD.unpack_from(body)[1], data, sum(data) & 0xFF == body[-1])


def block_body(number: int, data: bytes) -> bytes:
    return BLOCK_HEAD.pack(Op.BLOCK, number, len(data)) + data + bytes([sum(data) & 0xFF])


def begin_firmware_body(image: FirmwareImage) -> bytes:
    return struct.pack("<BHHx", Op.BEGIN_FIRMWARE, image.entry, image.checksum)
