"""Splits a value into a shape, known at build time, and the numbers that fill its holes."""

from __future__ import annotations

from collections.abc import Iterator
from enum import IntEnum
from typing import TYPE_CHECKING

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.state.values import (
    ArrayList,
    Choice,
    Class,
    Columns,
    Constant,
    Hole,
    Items,
    IteratorValue,
    Kind,
    Member,
    Number,
    Record,
    Scalar,
    Text,
    Value,
    is_static,
    parts,
    size_of,
    with_parts,
)
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import single

if TYPE_CHECKING:
    from rcxc.frontend.state.context import Context

SMALL_TUPLE = 16
LARGEST_FLOAT = 2.0**128 - 2.0**103  # What is below it rounds to a finite single.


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


def as_float(cx: Context, value: Value) -> Number | None:
    """The value as a float on the brick, if the brick has floats and it is a number."""
    if not cx.has_floats:
        return None
    match value:
        case Number(kind=Scalar.FLOAT):
            return value
        case Number() if not hole_for(value.kind).owner:
            return Number(ir.ToFloat(value.expr), Scalar.FLOAT, value.is_stable)
        case Constant(int() | float() as constant) | Member(Class(is_int_enum=True), code=constant):
            if abs(constant) < LARGEST_FLOAT:
                return Number(ir.FloatConst(single(constant)), Scalar.FLOAT, True)
    return None


def hole_for(kind: Kind) -> Hole:
    return Hole(
        kind if isinstance(kind, Class) and not kind.is_int_enum else None, kind is Scalar.FLOAT, kind
    )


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
    """Whether the shape holds nothing but numbers, strings, `None`, and tuples and records of them."""
    match shape:
        case Items() | Record() | Text():
            return all(is_plain_data(cx, part) for part in parts(shape))
        case Choice():
            return all(is_plain_data(cx, option) for option in shape.options)
        case Constant(value):
            return not isinstance(value, int) or cx.int_type.holds(value)
    return isinstance(shape, Hole) or as_number(cx, shape) is not None


def _stays(cx: Context, constant: Value, keep: Keep) -> bool:
    if isinstance(constant, Items | Record):
        return keep >= Keep.TUPLES or size_of(constant) > SMALL_TUPLE or not is_plain_data(cx, constant)
    is_row = isinstance(constant, ArrayList) and constant.start is not None
    return keep is Keep.ALL or (as_number(cx, constant) is None and not is_row)


def zero_for(is_float: bool) -> ir.Expr:
    return ir.FloatConst(0.0) if is_float else ir.Const(0)


def holes_in(shape: Value) -> list[Hole]:
    return [shape] if isinstance(shape, Hole) else [hole for part in parts(shape) for hole in holes_in(part)]


def labels_in(shape: Value) -> list[str]:
    """For each hole, an ending for the name of its storage."""
    if isinstance(shape, Hole):
        return [""]
    inner = parts(shape)
    if isinstance(shape, Choice):
        return [".option", *(label for part in inner[1:] for label in labels_in(part))]
    layout = shape.owner.layout if isinstance(shape, Items) and shape.owner else None
    names = shape.names if isinstance(shape, Record) else layout.names if layout else range(len(inner))
    found = [f".{name}{label}" for name, part in zip(names, inner, strict=True) for label in labels_in(part)]
    return [""] if len(found) == 1 else found


def rename(columns: Columns, name: str) -> None:
    for storage in (*columns.arrays, *filter(None, [columns.count, columns.room])):
        storage.name = name + storage.name.removeprefix(columns.name)
    columns.name = name


def check_length(count: int, span: Span) -> None:
    if count > limits.SEQUENCE_ITEMS:
        raise error_at(
            span,
            f"this is too long: a list or tuple may have {limits.SEQUENCE_ITEMS} items at most",
            "keep a running total or the last few values, not all of them",
        )


def check_size(cx: Context, value: Value, span: Span) -> None:
    """Check a value that is about to be named, since each line that uses the name twice could double it."""
    if isinstance(value, Choice | IteratorValue | Record | Text):
        size = size_of(value)
        check_length(size, span)
        cx.charge_items(size, span)
    elif isinstance(value, Constant) and isinstance(value.value, str):
        cx.charge_items(len(value.value), span)
