"""Lists. Each begins in the cheapest form that its items allow, and takes another once a line needs that.

- Constants, at build time only. Looking one up at run time reads a table.
- Slots: each item is a variable, and may hold anything.
- Arrays, of a fixed length or growing: see `arrays`.
"""

import ast
from collections.abc import Sequence
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.evaluate import arrays, ownership, variables
from rcxc.frontend.evaluate.branches import choose
from rcxc.frontend.evaluate.numbers import numeric, stabilise, unrepresentable_in
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Unusable
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import Keep, check_length, common_hole, is_plain_data, split
from rcxc.frontend.state.undoable import Rows
from rcxc.frontend.state.unification import is_portable, unify
from rcxc.frontend.state.values import (
    ArrayList,
    Choice,
    Constant,
    Items,
    Key,
    List,
    Slot,
    StaticList,
    Value,
    is_static,
)

SHORT_LIST = 3  # Up to this length, code for each element is smaller than a loop.
_MOST_VARIABLES = 32  # No longer list of constants goes into arrays, unless it changes.
_MOST_SLOTS = 16


def make(
    cx: Context, items: Sequence[Value], span: Span, node: ast.AST | None = None, is_table: bool = False
) -> List:
    """`is_table` says that its items are not expected to change. `node` may make it a row."""
    check_length(len(items), span)
    key, rows = key_and_rows(cx, node, span)
    has = partial(cx.lessons.has, key)
    if has(Need.GROWTH):
        return arrays.make_growing(cx, key, items, span)
    is_constant = all(map(is_static, items))
    if items and not has(Need.NO_ARRAYS):
        is_table |= is_constant and (
            bool(rows or cx.state.folding_since) or (len(items) > _MOST_VARIABLES and len(set(items)) > 1)
        )
        if has(Need.ARRAYS) or not (is_table or has(Need.SLOTS) or not _are_alike(cx, items, is_constant)):
            return arrays.make_fixed(cx, key, items, span, rows)
    made = StaticList(Items(()), Cell("list", cx.home(), key, is_internal=True), cx.guards, span)
    made.first_items = make_tuple([_as_item(cx, made, item, span) for item in items], span)
    return made


def make_constant(cx: Context, items: Sequence[Value], span: Span) -> StaticList:
    """One that never takes another form."""
    return StaticList(make_tuple(items, span), Cell("list", cx.home(), (), is_internal=True), cx.guards, span)


def key_and_rows(cx: Context, node: ast.AST | None, span: Span) -> tuple[Key, Rows | None]:
    rows = cx.state.rows
    return (rows.key, rows) if rows and node in rows.nodes else (cx.key_at(span), None)


def make_tuple(items: Sequence[Value], span: Span) -> Items:
    result = Items(tuple(items))
    check_length(result.size, span)
    return result


def contents(cx: Context, values: StaticList) -> tuple[Value, ...]:
    """Its constants and slots."""
    state = cx.env.get(values.edits)
    if isinstance(state, Unusable):  # It has been changed on only some paths.
        cx.restart_with(values.edits.key, Need.GROWTH)
    shape = state.shape if isinstance(state, Binding) else None
    if values.home.routine is not cx.routine:
        cx.routine.reads[values.edits] = shape
    return (shape if isinstance(shape, Items) else values.first_items).items


def value_of(cx: Context, item: Value, span: Span) -> Value:
    return variables.load(cx, item.cell, span) if isinstance(item, Slot) else item


def length(cx: Context, values: List) -> Value:
    return (
        Constant(len(contents(cx, values))) if isinstance(values, StaticList) else arrays.length(cx, values)
    )


def prefer_arrays(cx: Context, values: StaticList, span: Span) -> None:
    """It is indexed at run time, which for many slots would be a long dispatch."""
    items = contents(cx, values)
    if len(items) > SHORT_LIST and any(isinstance(item, Slot) for item in items):
        _move_to_arrays(cx, values, [value_of(cx, item, span) for item in items], only_data=True)


def assign_item(cx: Context, values: StaticList, place: Value, value: Value, span: Span) -> None:
    """`place` is valid, and counts from the front."""
    items, key = contents(cx, values), values.edits.key
    known = numeric(place)
    if known is not None and isinstance(item := items[int(known)], Slot):
        return variables.store(cx, item.cell, value, span)
    if known is not None and splice(cx, values, int(known), int(known) + 1, [value], span):
        return
    if known is None or len(items) > _MOST_SLOTS or (len(items) > SHORT_LIST and len(set(items)) == 1):
        _move_to_arrays(
            cx, values, [*(value_of(cx, item, span) for item in items), value], only_data=known is not None
        )
    cx.restart_with(key, Need.SLOTS)
    stable = stabilise(cx, value, span)

    def store(slot: Value) -> None:
        assert isinstance(slot, Slot)
        variables.store(cx, slot.cell, stable, span)

    choose(cx, Choice(place, items), span, store)


def can_edit(cx: Context, values: StaticList) -> bool:
    """Whether this line is sure to run just once for the list."""
    home, since = values.home, cx.state.folding_since
    if since and home.serial < since.serial and not cx.state.folds_outer_cells:
        cx.abort_folding()
    is_in_line = home.routine is cx.routine and (home.loop, values.guards) == (cx.state.loop, cx.guards)
    return is_in_line and values.edits not in cx.cache.read_by_tasks


def splice(cx: Context, values: List, start: int, stop: int, new: Sequence[Value], span: Span) -> bool:
    """Replace items at build time, if that can be done."""
    if not isinstance(values, StaticList) or not can_edit(cx, values):
        return False
    items = contents(cx, values)
    cx.charge_items(len(items) // limits.ITEMS_PER_STEP + len(new), span)
    replace_contents(
        cx, values, [*items[:start], *(_as_item(cx, values, item, span) for item in new), *items[stop:]], span
    )
    return True


def replace_contents(cx: Context, values: StaticList, items: Sequence[Value], span: Span) -> None:
    cx.env.set(values.edits, Binding(make_tuple(items, span), (), None, span))


def growing(cx: Context, values: List, span: Span, new: Sequence[Value] = ()) -> ArrayList:
    """The list, whose length changes at run time here."""
    if isinstance(values, ArrayList):
        if not values.columns.count:
            cx.restart_with(values.columns.key, Need.GROWTH)
            raise error_at(span, "this list cannot change its length", "make it a list of its own")
        return values
    key, items = values.edits.key, [*(value_of(cx, item, span) for item in contents(cx, values)), *new]
    shapes = [split(cx, item, Keep.ALL)[0] for item in items]
    if all(is_plain_data(cx, shape) for shape in shapes) and (not shapes or unify(cx, shapes)):
        cx.restart_with(key, Need.GROWTH)
    cx.as_last_resort(key, Need.GROWTH)
    for shape in shapes:
        if error := unrepresentable_in(cx, shape, span):
            raise error
    raise not_static(
        span, "this list cannot grow or shrink while the program runs", "keep numbers or tuples in it"
    )


def append(cx: Context, values: List, value: Value, span: Span) -> None:
    end = len(contents(cx, values)) if isinstance(values, StaticList) else 0
    if not splice(cx, values, end, end, [value], span):
        arrays.append(cx, growing(cx, values, span, [value]), value, span)


def _as_item(cx: Context, values: StaticList, item: Value, span: Span) -> Value:
    ownership.hold(cx, item, values)
    if is_static(item) and not cx.lessons.has(values.edits.key, Need.SLOTS):
        return item
    cx.abort_folding()
    cx.routine.is_private = True
    values.slot_count += 1
    number = values.slot_count - 1
    cell = Cell(f"{values.name}[{number}]", values.home, (values.edits.key, number), is_volatile=True)
    variables.store(cx, cell, item, span)
    return Slot(cell)


def _are_alike(cx: Context, items: Sequence[Value], is_constant: bool) -> bool:
    if is_constant:
        return common_hole(cx, tuple(items)) is not None
    shapes = {split(cx, item, Keep.TABLES)[0] for item in items}
    return len(shapes) == 1 and is_plain_data(cx, shape := shapes.pop()) and unify(cx, [shape]) is not None


def _move_to_arrays(cx: Context, values: StaticList, items: list[Value], only_data: bool) -> None:
    key, shape = values.edits.key, unify(cx, [split(cx, item, Keep.ALL)[0] for item in items])
    if shape and (is_portable(shape) or not only_data) and not cx.lessons.has(key, Need.NO_ARRAYS):
        cx.restart_with(key, Need.ARRAYS)
        if cx.env.get(values.edits):  # It was not made with all its items.
            cx.restart_with(key, Need.GROWTH)
