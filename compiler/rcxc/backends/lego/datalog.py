"""Choosing the datalog sizes that a program tries as it starts. `rcxc.formats.datalog` says why it tries."""

from dataclasses import replace

from rcxc.backends.lego.instructions import Routine
from rcxc.diagnostics import Diagnostic
from rcxc.formats import limits
from rcxc.formats.datalog import CREATE_INSTRUCTION, FALLBACK_SIZES, entries_in
from rcxc.formats.opcodes import Op

SMALL_LOG = 128  # A flash makes room for it, and sizes to fall back on would swell a small program.


def size_datalog(main: Routine, prints: float, program_bytes: int) -> bool:
    """Set the sizes that `main` tries, and say whether that changed its code."""
    old = [instr for instr in main.code if instr.op is Op.CREATE_DATALOG]
    if not old:
        return False
    free = limits.MEMORY - program_bytes + CREATE_INSTRUCTION.size * len(old)
    sizes: list[int] = []
    largest = 0
    for fallback in FALLBACK_SIZES[: 1 if prints < SMALL_LOG else None]:
        # With an entry to spare, a log is full only if prints may have been lost.
        size = int(min(prints + 1, entries_in(free - CREATE_INSTRUCTION.size * (len(sizes) + 2))))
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
