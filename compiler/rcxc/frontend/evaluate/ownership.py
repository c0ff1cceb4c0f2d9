"""Who refers to each list and object.

With no heap, `values = values[1:] + [new]` in a loop has nowhere to put its new list. But if only that
variable refers to the old one, the new items can be copied there.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Scope, Unusable
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.values import (
    ArrayList,
    Choice,
    Constant,
    Function,
    Holders,
    Instance,
    Number,
    StaticList,
    Value,
    parts,
)


def held_by(value: Value) -> Iterator[Holders]:
    match value:
        case StaticList() | ArrayList() | Instance():
            yield value.holders
        case Function():
            scope: Scope | None = value.scope
            while scope and not scope.is_captured:
                scope.is_captured, scope = True, scope.parent
        case Constant() | Number():
            pass
        case _:
            for inner in value.options if isinstance(value, Choice) else parts(value):
                yield from held_by(inner)


def hold(cx: Context, value: Value, holder: object) -> None:
    for holders in held_by(value):
        holders.members.add(holder)
        if holders.reused_by and not isinstance(holder, Cell):
            cx.restart_with(holders.reused_by.key, Need.NO_REUSE)


@contextmanager
def borrow(values: Iterable[Value]) -> Iterator[None]:
    """Hold them for the length of a call or a loop."""
    token = object()
    borrowed = [holders for value in values if not isinstance(value, Function) for holders in held_by(value)]
    for holders in borrowed:
        holders.members.add(token)
    try:
        yield
    finally:
        for holders in borrowed:
            holders.members.discard(token)


def release(cx: Context, scope: Scope) -> None:
    """A call has ended, and its variables with it."""
    for cell in () if scope.is_captured else scope.cells.values():
        for shape in cell.storage:
            for holders in () if isinstance(shape, Function) else held_by(shape):
                holders.members.discard(cell)


def holders_now(cx: Context, value: Value) -> set[object]:
    """A variable counts only while it still has the value."""

    def has_it(cell: Cell, holders: Holders) -> bool:
        state = cx.env.get(cell)
        shapes = state.candidates if isinstance(state, Unusable) and cell.is_volatile else [state]
        return any(isinstance(s, Binding) and holders in held_by(s.shape) for s in shapes)

    return {
        member
        for holders in held_by(value)
        for member in holders.members
        if not isinstance(member, Cell) or has_it(member, holders)
    }
