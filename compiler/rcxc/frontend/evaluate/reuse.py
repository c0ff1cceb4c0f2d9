"""Assigning a new list or object to a variable by copying it into the old one. `ownership` says when."""

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate import library, lists, ownership, variables
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.values import NONE, Instance, List, StaticList, Value, parts


def store(cx: Context, cell: Cell, value: Value, span: Span) -> None:
    state = cx.env.get(cell)
    is_wanted = cx.lessons.has(cell.key, Need.REUSE) and not cx.lessons.has(cell.key, Need.NO_REUSE)
    if (
        not (is_wanted and isinstance(state, Binding) and _are_alike(state.shape, value))
        or state.shape == value
    ):
        return variables.store(cx, cell, value, span)
    cx.abort_folding()
    if cell.home.routine is not cx.routine and cx.routine.is_function:
        raise not_static(span, f"'{cell.name}' gets a new list or object here", "change the old one")
    old, aliases = state.shape, ownership.holders_now(cx, value)
    names = [alias for alias in aliases if isinstance(alias, Cell) and _can_rebind(cx, alias, value)]
    is_shared = cell.home.routine is not cx.routine or cell in cx.cache.read_by_tasks
    if is_shared or len(names) < len(aliases) or ownership.holders_now(cx, old) - {cell}:
        cx.restart_with(cell.key, Need.NO_REUSE)
    _copy(cx, cell, old, value, span)
    for name in names:
        variables.store(cx, name, old, span)


def _are_alike(old: Value, new: Value) -> bool:
    if isinstance(old, Instance):
        return isinstance(new, Instance) and new.owner is old.owner and new.fields.keys() == old.fields.keys()
    return all(isinstance(each, List) and not parts(each) for each in (old, new))


def _can_rebind(cx: Context, cell: Cell, value: Value) -> bool:
    is_local = cell.home.routine is cx.routine and not (cell.is_volatile or cell.is_permanent)
    return is_local and cx.env.has_shape(cell, value)


def _copy(cx: Context, cell: Cell, old: Value, new: Value, span: Span) -> None:
    for holders in ownership.held_by(old):
        holders.reused_by = cell
    if isinstance(old, Instance) and isinstance(new, Instance):
        for name, field in old.fields.items():
            variables.store(cx, field, variables.load(cx, new.fields[name], span), span)
        return
    old_rows, new_rows = (
        lists.contents(cx, each) if isinstance(each, StaticList) else () for each in (old, new)
    )
    if (
        not old_rows
        or len(old_rows) != len(new_rows)
        or not all(isinstance(r, List) for r in old_rows + new_rows)
    ):
        library.call_in(cx, library.LISTS, "_set_slice", span, old, NONE, NONE, new)
        return
    is_distinct = len(set(old_rows + new_rows)) == 2 * len(old_rows)
    for old_row, new_row in zip(old_rows, new_rows, strict=True):
        if (
            not is_distinct
            or ownership.holders_now(cx, old_row) - {old}
            or ownership.holders_now(cx, new_row) - {new}
        ):
            cx.restart_with(cell.key, Need.NO_REUSE)
        _copy(cx, cell, old_row, new_row, span)
