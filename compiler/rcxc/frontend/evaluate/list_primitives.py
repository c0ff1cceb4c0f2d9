"""The functions of `rcx._brick` that lists, deques, dicts and sets are written on."""

from collections.abc import Callable, Hashable
from contextlib import nullcontext
from typing import Any, cast

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.evaluate import arrays, comparisons, enums, folding, library, lists, methods, sequences
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import expr_of, numeric, stabilise, string_of, whole_constant
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import NotStaticError, not_static
from rcxc.frontend.state.shapes import as_number, check_length, common_hole
from rcxc.frontend.state.values import (
    FALSE,
    NONE,
    TRUE,
    ArrayList,
    Constant,
    Instance,
    Items,
    IteratorValue,
    List,
    Member,
    Number,
    StaticList,
    Value,
    class_of,
    is_static,
    parts,
)
from rcxc.ir import nodes as ir


def append(cx: Context, span: Span, values: List, item: Value) -> None:
    item = stabilise(cx, item, span)
    with library.locked(cx, values.columns, span) if isinstance(values, ArrayList) else nullcontext():
        lists.append(cx, values, item, span)


def is_editable(cx: Context, span: Span, values: List, *places: Value) -> Value:
    """Whether the list can change at build time here. If not, it becomes one that grows at run time."""
    if isinstance(values, StaticList) and all(map(is_static, places)) and lists.can_edit(cx, values):
        return TRUE
    lists.growing(cx, values, span)
    return FALSE


def splice(cx: Context, span: Span, values: List, start: Value, stop: Value, items: Value) -> None:
    first, end = (whole_constant(cx, place, span, "an index") for place in (start, stop))
    new = parts(stabilise(cx, Items(sequences.items_of(cx, items, span)), span))
    is_done = lists.splice(cx, values, first, end, new, span)
    assert is_done


def shorten(cx: Context, span: Span, values: ArrayList, count: Value) -> None:
    arrays.shorten(cx, values, count, span)


def rearrange(cx: Context, span: Span, values: List, keys: Value, is_descending: Value) -> Value:
    """Sort at build time if the keys are constants, and say whether they were. With no keys, reverse."""
    if not (isinstance(values, StaticList) and lists.can_edit(cx, values) and is_static(is_descending)):
        return FALSE
    items = lists.contents(cx, values)
    if keys == NONE:
        lists.replace_contents(cx, values, items[::-1], span)
        return TRUE
    plain = (
        [_python_value(key) for key in lists.contents(cx, keys)] if isinstance(keys, StaticList) else [None]
    )
    try:
        order = sorted(
            range(len(items)), key=lambda place: (plain[place], 0), reverse=bool(numeric(is_descending))
        )
    except (TypeError, IndexError):
        return FALSE
    if None in plain:
        return FALSE
    lists.replace_contents(cx, values, [items[place] for place in order], span)
    return TRUE


def buffer(cx: Context, span: Span, length: Value) -> Value:
    """A list whose items have no values yet. With no length it has a room, as a growing list has."""
    size = None if length == NONE else whole_constant(cx, length, span, "maxlen")
    if size is not None and size < 1:
        raise error_at(span, "maxlen must be 1 or more", "give it the number of items to keep")
    check_length(size or 0, span)
    return arrays.allocate(cx, cx.key_at(span), size, span)


def require_room(cx: Context, span: Span, values: ArrayList, used: Value) -> None:
    is_doubtful = cx.state.is_doubtful or bool(cx.state.jumps)
    arrays.require_room(cx, values.columns.room, expr_of(cx, used, span), span, is_doubtful)


def unzip(cx: Context, span: Span, *sources: Value) -> Value:
    """The keys and the values of a new dict."""
    entries: dict[Hashable, tuple[Value, Value]] = {}
    iterables = (methods.call_special(cx, source, "items", span) or source for source in sources)
    for pair in (pair for iterable in iterables for pair in _all_items(cx, iterable, span)):
        if len(entry := sequences.items_of(cx, pair, span)) != 2:
            raise error_at(span, "a dict is made from pairs", "give a key and a value in each")
        identity = _identity(entry[0], span)
        entries[identity] = entries.get(identity, entry)[0], stabilise(cx, entry[1], span)
    keys = lists.make_constant(cx, [key for key, _ in entries.values()], span)
    return Items((keys, lists.make(cx, [value for _, value in entries.values()], span, is_table=True)))


def distinct(cx: Context, span: Span, items: Value) -> Value:
    """The members of a new set: numbers in CPython's order, which for others differs from run to run."""
    members = {_identity(item, span): item for item in reversed(_all_items(cx, items, span))}
    in_order = list(members)[::-1]
    is_fixed = not any(isinstance(key, str | Member | Instance) for key in in_order)
    return lists.make_constant(cx, [members[key] for key in (set(in_order) if is_fixed else in_order)], span)


def change_keys(cx: Context, span: Span, keys: StaticList, place: Value, new: Value) -> None:
    """Add a key at the end, or with none, drop the one at a place."""
    if not (is_static(place) and is_static(new) and lists.can_edit(cx, keys)):
        raise _keys_error(span)
    items, at = list(lists.contents(cx, keys)), whole_constant(cx, place, span, "a key")
    items[at : at + 1] = parts(new)
    lists.replace_contents(cx, keys, items, span)


def find(cx: Context, span: Span, keys: StaticList, key: Value) -> Value:
    """The place of a key, or -1."""
    items = lists.contents(cx, keys)
    cx.charge_items(len(items), span)

    def of_option(option: Value) -> Value:
        if is_static(option):
            places = {_identity(item, span): place for place, item in enumerate(items)}
            return Constant(places.get(_identity(option, span), enums.MISSING), is_literal=False)
        numbers = [as_number(cx, item) for item in items]
        codes = [number.expr.value for number in numbers if number and isinstance(number.expr, ir.Const)]
        if isinstance(option, Number) and len(codes) == len(items) and common_hole(cx, (option, *items)):
            cls = class_of(option)
            is_present = bool(cls and not cls.is_int_enum and len(items) == len(cls.distinct_members()))
            return enums.position(cx, option, codes, span, is_present)
        option, found = stabilise(cx, option, span), cast(ir.Expr, ir.Const(enums.MISSING))
        for place, item in reversed(list(enumerate(items))):
            if (is_same := comparisons.same_item(cx, option, item, span)) != ir.Const(0):
                found = ir.Select(is_same, ir.Const(place), found)
        return Number(found)

    return distribute(cx, [key], span, of_option)


def _all_items(cx: Context, source: Value, span: Span) -> tuple[Value, ...]:
    def all_items() -> Value:
        return Items(sequences.items_of(cx, source, span))

    is_worth_folding = isinstance(source, IteratorValue) and folding.can_afford_table(cx)
    folded = is_worth_folding and folding.constant(cx, all_items, limits.FOLDING_STEPS_PER_TABLE)
    try:
        return parts(folded or all_items())
    except NotStaticError as error:
        raise (_keys_error(span) if error.message == sequences.UNKNOWN_LENGTH else error) from None


def _identity(key: Value, span: Span) -> Hashable:
    """Equal for keys that Python takes as equal."""
    if not is_static(key):
        raise _keys_error(span)
    if isinstance(key, List):
        raise error_at(span, "a list cannot be a key", "use a tuple")
    if isinstance(key, Items):
        return tuple(_identity(item, span) for item in key.items)
    plain = _python_value(key)
    return key if plain is None else cast(Hashable, plain)


def _python_value(value: Value) -> Any:
    if isinstance(value, Items):
        items = tuple(map(_python_value, value.items))
        return None if None in items else items
    return string_of(value) if numeric(value) is None else numeric(value)


def _keys_error(span: Span) -> Exception:
    return not_static(
        span,
        "the keys of a dict or a set must be known when the program is built",
        "name them all at the start, as in dict.fromkeys(keys, 0); or keep a list, and test it with 'in'",
    )


FUNCTIONS: dict[str, Callable[..., Value | None]] = {
    function.__name__: function
    for function in (
        append,
        is_editable,
        splice,
        shorten,
        rearrange,
        buffer,
        require_room,
        unzip,
        distinct,
        change_keys,
        find,
    )
}
