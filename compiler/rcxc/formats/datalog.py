"""How a program for LEGO's firmware creates its datalog, and how to read and patch that in an image.

The log shares the brick's memory with programs that the compiler cannot see. Its size is a constant, and the
firmware refuses one that does not fit and keeps the old log. So a program first creates an empty log, which
always fits, and then ever larger ones. The largest that fits remains.
"""

import re
import struct
from dataclasses import replace

from rcxc.formats import limits
from rcxc.formats.lego_image import Image, Kind
from rcxc.formats.opcodes import Op

# They are no closer, because the firmware clears each log that fits, at 47 ms for a thousand entries.
FALLBACK_SIZES = (0, 16, 32, 64, 128, 256, 512, 1024)
CREATE_INSTRUCTION = struct.Struct("<BH")
# Only the power-down time is set before the log is made.
_START_UP = re.compile(b"(?:%c\0)?((?:%c..)+)" % (Op.POWER_DOWN_TIME, Op.CREATE_DATALOG), re.DOTALL)


def entries_in(free_bytes: int) -> int:
    return max(free_bytes // limits.DATALOG_ENTRY - 1, 0)


def datalog_sizes(image: Image) -> list[int]:
    """The sizes that a program tries as it starts: none if it does not print."""
    match = _START_UP.match(image.tasks[0])
    return [size for _, size in CREATE_INSTRUCTION.iter_unpack(match[1])] if match else []


def fit_datalog(image: Image, entries: int) -> Image:
    """Patch the first size that is too large for a brick, so that the log takes all `entries` that fit."""
    code = bytearray(image.tasks[0])
    match = _START_UP.match(code)
    too_large = [index for index, size in enumerate(datalog_sizes(image)) if size > entries]
    if not match or not too_large:
        return image
    # The larger sizes stay, for the day when another program is deleted.
    offset = match.start(1) + CREATE_INSTRUCTION.size * too_large[0]
    CREATE_INSTRUCTION.pack_into(code, offset, Op.CREATE_DATALOG, entries)
    chunks = (c._replace(code=bytes(code)) if c[:2] == (Kind.TASK, 0) else c for c in image.chunks)
    return replace(image, chunks=tuple(chunks))
