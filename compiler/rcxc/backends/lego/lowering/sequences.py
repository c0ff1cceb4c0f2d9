"""Indexing. A list is an array of slots, and a constant table is a binary search in code."""

from itertools import groupby

from rcxc.backends.lego.instructions import (
    Address,
    Instr,
    Item,
    Operand,
    Probe,
    Reg,
    SlotArray,
    is_non_volatile,
)
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged
from rcxc.formats.opcodes import Op
from rcxc.ir.nodes import LookupTable, Relation

LONGEST_UNROLLED_FILL = 6
LONG_TABLE = 32  # From here on, small code matters more than quick code.
CHAIN = 8


def element(out: Emitter, array: SlotArray, length: int, index: Ranged) -> Reg | Item:
    where = index.operand
    may_miss = index.low < -length or index.high >= length
    if type(where) is int and not may_miss:
        return array.regs[where]
    array.is_indexed = True
    if type(where) is Reg and is_non_volatile(where):
        if array.is_first and index.low >= 0:
            return Item(where, array, may_miss)
        if known := out.pointers.get((array, where)):
            return Item(known, array, may_miss)
    pointer = out.copy(where)
    if index.low < 0 <= index.high:
        out.unless(pointer, Relation.GREATER_EQUAL, 0, (Op.ADD, pointer, length))
    if index.high < 0 or not array.is_first:
        out.emit(Op.ADD, pointer, Address(array, length if index.high < 0 else 0))
    if type(where) is Reg:
        out.pointers[array, where] = pointer
    return Item(pointer, array, may_miss)


def fill(out: Emitter, array: SlotArray, value: Operand, use_loop: bool) -> None:
    value = out.non_volatile(value) if type(value) is not Item else out.copy(value)
    if not (use_loop and len(array.regs) > LONGEST_UNROLLED_FILL):
        for reg in array.regs:
            out.set(reg, value)
        return
    array.is_indexed = True
    last = len(array.regs) - 1
    pointer = out.copy(last if array.is_first else Address(array, last))
    top = out.place()
    out.emit(Op.STORE, Item(pointer, array, False), value)
    out.emit(Op.SUBTRACT, pointer, 1)
    out.branch(pointer, Relation.GREATER_EQUAL, 0 if array.is_first else Address(array), top)


def look_up(out: Emitter, table: LookupTable, index: Ranged) -> Operand:
    length = len(table.values)
    where = out.copy(index.operand)
    if index.low < 0:
        out.unless(where, Relation.GREATER_EQUAL, 0, (Op.ADD, where, length))
    if index.low < -length or index.high >= length:
        out.copy(Probe(where, length))
    return out.call(table, table.name, [("", where)], lambda given: [_search(out, table.values, given[0])])[0]


def _search(out: Emitter, values: tuple[int, ...], index: Reg) -> Reg:
    runs: list[tuple[int, int]] = []  # The last index of each run of equal values, and that value.
    for value, run in groupby(values):
        runs.append(((runs[-1][0] if runs else -1) + len(list(run)), value))
    result, done = out.reg(), out.label()
    _bisect(out, runs, index, result, done, len(runs) >= LONG_TABLE and not out.style.is_structured)
    out.place(done)
    return result


def _bisect(
    out: Emitter, runs: list[tuple[int, int]], index: Reg, result: Reg, done: Instr, is_long: bool
) -> None:
    if is_long and len(runs) <= CHAIN and runs[-1][0] - runs[0][0] < len(runs):
        steps = out.compute(index, (Op.SUBTRACT, runs[0][0]))
        for _, value in runs[:-1]:
            out.set(result, value)
            out.count_down(steps, done)
    elif len(runs) == 2:
        out.set(result, runs[0][1])
        out.branch(index, Relation.LESS_EQUAL, runs[0][0], done)
    elif len(runs) > 2:
        half, upper = (len(runs) + 2) // 4 * 2, out.label()
        out.branch(index, Relation.GREATER, runs[half - 1][0], upper)
        _bisect(out, runs[:half], index, result, done, is_long)
        out.place(upper)
        _bisect(out, runs[half:], index, result, done, is_long)
        return
    out.set(result, runs[-1][1] if runs else 0)
    out.jump(done)
