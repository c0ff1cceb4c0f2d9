"""From one routine of the IR to its code: selection, allocation, the frame, and peepholes."""

from collections.abc import Iterator

from rcxc.backends.h8.allocation import Allocation, allocate
from rcxc.backends.h8.peepholes import improve
from rcxc.backends.h8.statements import Callee, Selection, Shared
from rcxc.backends.h8.steps import Item
from rcxc.backends.source_quotes import one_line
from rcxc.formats.h8.nodes import R6, SP, Comment, Immediate, Label, op
from rcxc.ir import nodes as ir
from rcxc.ir.walk import statements

RETURN_ADDRESS = 2
_LARGEST_SMALL_FRAME = 8  # A larger one is made with r6, which holds no argument and no result.


def compile_routine(shared: Shared, routine: ir.Routine) -> tuple[list[Item], Callee]:
    selection = Selection(shared, routine)
    allocation = allocate(selection.out.steps, selection.out.numbers)
    frame, items = allocation.frame, _moving_stack("sub", allocation.frame)
    for item in allocation.items:
        items += [*_moving_stack("add", frame), item] if item == op("rts") else [item]
    called = (shared.callees[stmt.function] for stmt in statements(routine.body) if isinstance(stmt, ir.Call))
    stack = RETURN_ADDRESS + frame + max((callee.stack for callee in called), default=0)
    destroys = allocation.destroys | ({R6.number} if frame > _LARGEST_SMALL_FRAME else set())
    heading = Label(shared.storage.symbol(routine).name)
    return [heading, *_legend(selection, allocation), *improve(items)], Callee(destroys, stack)


def _moving_stack(verb: str, size: int) -> list[Item]:
    if size > _LARGEST_SMALL_FRAME:
        return [op("mov.w", Immediate(size), R6), op(f"{verb}.w", R6, SP)]
    return [op(f"{verb}s", Immediate(2), SP)] * (size // 2)


def _legend(selection: Selection, allocation: Allocation) -> Iterator[Comment]:
    for var, registers in selection.places.locals.items():
        if places := [
            allocation.locations[each.number] for each in registers if each.number in allocation.locations
        ]:
            yield Comment(f"{one_line(var.name)} is in {' and '.join(map(str, places))}")
