"""The least shape that holds values of several shapes.

An integer and a float give a float. Tuples and records are unified item by item. What is left becomes a
tagged union, as for `int | None`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import SMALL_TUPLE, as_float, as_number, hole_for, join_kinds
from rcxc.frontend.state.values import (
    ArrayList,
    Choice,
    Class,
    Constant,
    Hole,
    Items,
    Kind,
    Member,
    Number,
    Record,
    Scalar,
    Text,
    Value,
    is_static,
    options_of,
    parts,
    with_parts,
)


def unify(cx: Context, shapes: Iterable[Value]) -> Value | None:
    """None if there is none. The options of the first shape keep their places."""
    groups: dict[Hashable, list[Value]] = {}
    for option in (option for shape in shapes for option in options_of(shape)):
        groups.setdefault(family(option), []).append(option)
    options = []
    for group in groups.values():
        if (unified := _unify_family(cx, group)) is None:
            return None
        options.append(unified)
    if sum(isinstance(option, Items) and not option.owner for option in options) > 1:
        return None  # A tuple that grows is better served by unrolling.
    return options[0] if len(options) == 1 else Choice(Hole(), tuple(options))


def family(value: Value) -> Hashable:
    """Values of one family share an option of a union."""
    match value:
        case Constant(int() | float()) | Member(Class(is_int_enum=True)):
            return Hole()
        case Number(kind=kind) | Hole(kind=kind) | Member(kind):
            return Hole(hole_for(kind).owner)
        case Items() if not (value.is_static and value.size > SMALL_TUPLE):
            return Items, value.owner, len(value.items)
        case Record():
            return Record, value.owner, value.names
        case ArrayList(start=start) if start:
            return value.columns, value.row_length
        case Text() if not is_static(value):
            return Text, value.specs
    return value


def is_portable(shape: Value) -> bool:
    """Whether it means the same in another run of the translation."""
    match shape:
        case Hole(kind=Class() as owner) | Items(owner=Class() as owner) | Record(owner) if (
            not owner.is_lasting
        ):
            return False
        case Items() | Record():
            return all(map(is_portable, parts(shape)))
        case Choice():
            return all(map(is_portable, shape.options))
    return isinstance(shape, Hole | Constant)


def _unify_family(cx: Context, group: list[Value]) -> Value | None:
    first = group[0]
    if isinstance(family(first), Hole):
        return _unify_numbers(cx, group)
    if family(first) is first:
        return first if is_static(first) else None
    if isinstance(first, Text):
        return None
    columns = [unify(cx, column) for column in zip(*map(parts, group), strict=True)]
    unified = [column for column in columns if column]
    return with_parts(first, unified) if len(unified) == len(columns) else None


def _unify_numbers(cx: Context, group: list[Value]) -> Value | None:
    kinds: list[Kind] = []
    for value in group:
        if isinstance(value, Hole):
            kinds.append(value.kind)
        elif number := as_number(cx, value):
            kinds.append(number.kind)
        elif isinstance(value, Constant) and isinstance(value.value, float) and as_float(cx, value):
            kinds.append(Scalar.FLOAT)
        else:
            return value if all(other == value for other in group) else None
    return hole_for(Scalar.FLOAT if Scalar.FLOAT in kinds else join_kinds(kinds))
