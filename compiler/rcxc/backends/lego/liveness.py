"""Where control can go, and which registers hold a value that may still be read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from rcxc.backends.lego.instructions import (
    ARITHMETIC,
    DEAD_ENDS,
    REPLACERS,
    Address,
    Code,
    Instr,
    Item,
    Probe,
    Reg,
    Routine,
    Row,
)
from rcxc.formats.opcodes import Op


def label_positions(code: Code) -> dict[Instr, int]:
    return {instr: index for index, instr in enumerate(code) if instr.op is None}


def reachable(
    code: Code, is_barrier: Callable[[Instr], bool] | None = None, starts: Iterable[int] = (0,)
) -> list[bool]:
    positions = label_positions(code)
    seen = [False] * len(code)
    pending = list(starts)
    while pending:
        index = pending.pop()
        while index < len(code) and not seen[index]:
            seen[index] = True
            instr = code[index]
            if instr.target:
                pending.append(positions[instr.target])
            if instr.op in DEAD_ENDS or (is_barrier and is_barrier(instr)):
                break
            index += 1
    return seen


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


@dataclass(slots=True)
class Summary:
    """What a call does to its caller's registers."""

    reads: int = 0
    writes: int = 0
    kept: int = 0  # Those whose values matter when it returns.
    lasting: int = 0  # The caller's own, which it may or may not write.


def written(instr: Instr) -> int:
    """The registers that it may change, unless it is a call."""
    if reg := instr.result:
        return reg.bit
    return instr.args[0].row.mask if instr.op is Op.STORE and type(instr.args[0]) is Item else 0


def is_removable(instr: Instr) -> bool:
    """Whether it does nothing but write a register that is not fixed."""
    return instr.op in ARITHMETIC and bool(written(instr)) and not instr.may_fault


class Liveness:
    """Ask about subs before the tasks that call them. Reads that only feed dead values do not count."""

    def __init__(self) -> None:
        self.summaries: dict[Routine, Summary] = {}

    def after(self, routine: Routine) -> list[int]:
        """The registers that are live after each instruction."""
        code, positions = routine.code, label_positions(routine.code)
        summary = Summary()
        steps = []
        for instr in code:
            reads, kills = self._effect(instr)
            summary.writes |= written(instr)
            target = positions[instr.target] if instr.target else None
            steps.append((reads, kills, is_removable(instr), instr.op not in DEAD_ENDS, target))
        if routine.is_sub:
            summary.lasting = _lasting(code)
            summary.kept = summary.lasting | sum({result.bit for result in routine.results})
            steps = [
                (summary.kept, *step[1:]) if instr.op is Op.RETURN else step
                for instr, step in zip(code, steps, strict=True)
            ]

        before, after = [0] * (len(code) + 1), [0] * len(code)
        loop_tops = {step[4] for index, step in enumerate(steps) if step[4] is not None and step[4] < index}
        is_settled = False
        while not is_settled:
            is_settled, live = True, 0
            for index in range(len(code) - 1, -1, -1):
                reads, kills, removable, goes_on, target = steps[index]
                if not goes_on:
                    live = 0
                if target is not None:
                    live |= before[target]
                after[index] = live
                if live & kills:
                    live = live ^ (live & kills) | reads
                elif reads and not removable:
                    live |= reads
                if index in loop_tops and before[index] != live:
                    is_settled = False
                before[index] = live
        summary.reads = before[0]
        self.summaries[routine] = summary
        return after

    def _effect(self, instr: Instr) -> tuple[int, int]:
        if instr.callee:
            summary = self.summaries[instr.callee]
            return summary.reads, summary.writes & ~summary.lasting
        reads = 0
        is_replaced = instr.op in REPLACERS or instr.op is Op.STORE
        for arg in instr.args:
            if type(arg) is Reg:
                reads |= 0 if is_replaced else arg.bit
            elif type(arg) is Item:
                reads |= arg.pointer.bit | (0 if is_replaced else arg.row.mask)
            elif type(arg) is Probe:
                reads |= arg.pointer.bit
            is_replaced = False
        return reads, reg.bit if (reg := instr.result) else 0


def named_registers(code: Code) -> Iterator[Reg]:
    """Every register that the code can touch, some of them more than once."""
    rows: dict[Row | None, None] = {}
    for instr in code:
        for reg in instr.registers():
            yield reg
            rows[reg.row] = None
        for arg in instr.args:
            if type(arg) is Item or type(arg) is Address:
                rows[arg.row] = None
    for row in rows:
        if row and row.is_indexed:
            yield from row.regs


def _lasting(code: Code) -> int:
    return sum({reg.bit for reg in named_registers(code) if reg.outlives_subs})
