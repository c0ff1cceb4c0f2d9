"""The size of the datalog, which shares the brick's memory with programs that the compiler cannot see.

A log's size is a constant, and the firmware refuses one that does not fit and keeps the old log. So a program
first makes an empty log, which always fits, and then ever larger ones. The largest that fits remains.
"""

import re
import struct
from dataclasses import replace

from rcxc.backends.lego.code import Routine
from rcxc.diagnostics import Diagnostic
from rcxc.formats import limits
from rcxc.formats.lego_image import Image, Kind
from rcxc.formats.opcodes import Op

FALLBACK_SIZES = (0, 16, 64, *range(256, limits.MEMORY // limits.DATALOG_ENTRY, 256))
_CREATE = struct.Struct("<BH")
# Only the power-down time is set before the log is made.
_START_UP = re.compile(b"(?:%c\0)?((?:%c..)+)" % (Op.POWER_DOWN_TIME, Op.CREATE_DATALOG), re.DOTALL)


def entries_in(free_bytes: int) -> int:
    return max(free_bytes // limits.DATALOG_ENTRY - 1, 0)


def size_datalog(main: Routine, prints: float, program_bytes: int) -> bool:
    """Set the sizes that `main` tries, and say whether that changed its code."""
    old = [instr for instr in main.code if instr.op is Op.CREATE_DATALOG]
    if not old:
        return False
    free = limits.MEMORY - program_bytes + _CREATE.size * len(old)
    sizes: list[int] = []
    largest = 0
    for fallback in FALLBACK_SIZES:
        # With an entry to spare, a log is full only if prints may have been lost.
        size = int(min(prints + 1, entries_in(free - _CREATE.size * (len(sizes) + 2))))
        if size <= fallback:
            break
        sizes.append(fallback)
        largest = size
    new = [replace(old[0], args=(size,)) for size in (*sizes, largest)]
    if [instr.args for instr in new] == [instr.args for instr in old]:
        return False
    start = main.code.index(old[0])
    main.code[start : start + len(old)] = new
    return True


def datalog_warnings(routines: list[Routine], prints: float) -> list[Diagnostic]:
    """For a program whose prints can be counted, and are too many."""
    code = [instr for routine in routines for instr in routine.code]
    sizes = [instr.args[0] for instr in code if instr.op is Op.CREATE_DATALOG]
    if not sizes or not isinstance(size := sizes[-1], int) or not size < prints < float("inf"):
        return []
    return [
        Diagnostic(
            next((instr for instr in code if instr.op is Op.LOG), code[0]).span,
            f"the program may print {prints:.0f} numbers, and the datalog keeps only the first {size}",
            "print less often, or use display.number() for what need not be kept",
            "warning",
        )
    ]


def datalog_sizes(image: Image) -> list[int]:
    """The sizes that a program tries as it starts: none if it does not print."""
    match = _START_UP.match(image.tasks[0])
    return [size for _, size in _CREATE.iter_unpack(match[1])] if match else []


def fit_datalog(image: Image, entries: int) -> Image:
    """The same program for a brick that has room for so many entries: it asks for just that, if for more."""
    code = bytearray(image.tasks[0])
    match = _START_UP.match(code)
    too_large = [index for index, size in enumerate(datalog_sizes(image)) if size > entries]
    if not match or not too_large:
        return image
    # The larger sizes stay, for the day when another program is deleted.
    _CREATE.pack_into(code, match.start(1) + _CREATE.size * too_large[0], Op.CREATE_DATALOG, entries)
    chunks = (c._replace(code=bytes(code)) if c[:2] == (Kind.TASK, 0) else c for c in image.chunks)
    return replace(image, chunks=tuple(chunks))
