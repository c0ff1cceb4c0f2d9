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
    SlotArray,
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
class CallSummary:
    """What a call does to its caller's registers."""

    reads: int = 0
    writes: int = 0
    live_out: int = 0  # The registers whose values matter when it returns.
    persistent: int = 0  # The caller's globals. It may not write them on every path, so it kills none.


def written(instr: Instr) -> int:
    """The registers that it may change, unless it is a call."""
    if reg := instr.result:
        return reg.bit
    return instr.args[0].array.mask if instr.op is Op.STORE and type(instr.args[0]) is Item else 0


def is_removable(instr: Instr) -> bool:
    """Whether it does nothing but write a register that is not fixed."""
    return instr.op in ARITHMETIC and bool(written(instr)) and not instr.may_fault


class Liveness:
    """Strong liveness: a read that only feeds a dead value does not count. Ask about callees first."""

    def __init__(self) -> None:
        self.summaries: dict[Routine, CallSummary] = {}

    def after(self, routine: Routine) -> list[int]:
        """The registers that are live after each instruction."""
        code, positions = routine.code, label_positions(routine.code)
        summary = CallSummary()
        transfers = []
        for instr in code:
            reads, kills = self._effect(instr)
            summary.writes |= written(instr)
            target = positions[instr.target] if instr.target else None
            transfers.append((reads, kills, is_removable(instr), instr.op not in DEAD_ENDS, target))
        if routine.is_sub:
            summary.persistent = _persistent(code)
            summary.live_out = summary.persistent | sum({result.bit for result in routine.results})
            transfers = [
                (summary.live_out, *transfer[1:]) if instr.op is Op.RETURN else transfer
                for instr, transfer in zip(code, transfers, strict=True)
            ]

        before, after = [0] * (len(code) + 1), [0] * len(code)
        loop_tops = {
            transfer[4]
            for index, transfer in enumerate(transfers)
            if transfer[4] is not None and transfer[4] < index
        }
        is_settled = False
        while not is_settled:
            is_settled, live = True, 0
            for index in range(len(code) - 1, -1, -1):
                reads, kills, removable, goes_on, target = transfers[index]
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
            return summary.reads, summary.writes & ~summary.persistent
        reads = 0
        is_replaced = instr.op in REPLACERS or instr.op is Op.STORE
        for arg in instr.args:
            if type(arg) is Reg:
                reads |= 0 if is_replaced else arg.bit
            elif type(arg) is Item:
                reads |= arg.pointer.bit | (0 if is_replaced else arg.array.mask)
            elif type(arg) is Probe:
                reads |= arg.pointer.bit
            is_replaced = False
        return reads, reg.bit if (reg := instr.result) else 0


def named_registers(code: Code) -> Iterator[Reg]:
    """Every register that the code can touch, some of them more than once."""
    arrays: dict[SlotArray | None, None] = {}
    for instr in code:
        for reg in instr.registers():
            yield reg
            arrays[reg.array] = None
        for arg in instr.args:
            if type(arg) is Item or type(arg) is Address:
                arrays[arg.array] = None
    for array in arrays:
        if array and array.is_indexed:
            yield from array.regs


def _persistent(code: Code) -> int:
    return sum({reg.bit for reg in named_registers(code) if reg.outlives_subs})
