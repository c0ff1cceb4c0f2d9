"""Splits a value into a shape, known at build time, and the numbers that fill its holes."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING

from rcxc.frontend.state.values import (
    Class,
    Constant,
    Hole,
    Items,
    Kind,
    Member,
    Number,
    Scalar,
    Value,
    is_static,
    parts,
    with_parts,
)
from rcxc.ir import nodes as ir

if TYPE_CHECKING:
    from rcxc.frontend.state.context import Context

SMALL_TUPLE = 16


class Keep(IntEnum):
    """Which constants stay in the shape."""

    TABLES = 0  # Only long tuples: the others may be replaced while the program runs.
    TUPLES = 1
    ALL = 2


def as_number(cx: Context, value: Value) -> Number | None:
    """The value as the brick would hold it, if it can."""
    match value:
        case Number():
            return value
        case Constant(value=int() as number) if cx.int_type.holds(number):
            return Number(
                ir.Const(int(number)), Scalar.BOOL if isinstance(number, bool) else Scalar.INT, True
            )
        case Member() if cx.int_type.holds(value.code):
            return Number(ir.Const(value.code), value.owner, True)
    return None


def hole_for(kind: Kind) -> Hole:
    return Hole(kind if isinstance(kind, Class) and not kind.is_int_enum else None)


def common_hole(cx: Context, values: tuple[Value, ...]) -> Hole | None:
    """The hole that each of these would fill, if they are all numbers of one sort."""
    holes = {hole_for(number.kind) if (number := as_number(cx, value)) else None for value in values}
    return holes.pop() if len(holes) == 1 else None


def join_kinds(kinds: list[Kind]) -> Kind:
    return kinds[0] if all(kind is kinds[0] for kind in kinds) else Scalar.INT


def split(cx: Context, value: Value, keep: Keep) -> tuple[Value, list[Number]]:
    numbers: list[Number] = []

    def shape_of(part: Value) -> Value:
        if is_static(part) and _stays(cx, part, keep):
            return part
        if number := as_number(cx, part):
            numbers.append(number)
            return hole_for(number.kind)
        return with_parts(part, [shape_of(inner) for inner in parts(part)])

    return shape_of(value), numbers


def fill(shape: Value, numbers: Iterator[Value]) -> Value:
    if isinstance(shape, Hole):
        return next(numbers)
    return shape if is_static(shape) else with_parts(shape, [fill(part, numbers) for part in parts(shape)])


def is_plain_data(cx: Context, shape: Value) -> bool:
    """Whether the shape holds nothing but numbers, `None` and tuples of them."""
    if isinstance(shape, Items):
        return not shape.is_list and all(is_plain_data(cx, item) for item in shape.items)
    return isinstance(shape, Hole) or shape == Constant(None) or as_number(cx, shape) is not None


def _stays(cx: Context, constant: Value, keep: Keep) -> bool:
    if isinstance(constant, Items):
        return keep >= Keep.TUPLES or constant.size > SMALL_TUPLE or not is_plain_data(cx, constant)
    return keep is Keep.ALL or as_number(cx, constant) is None
