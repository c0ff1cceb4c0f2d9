"""The counter that takes a `for` loop through a range, a list or a table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.evaluate import arithmetic, comparisons, sequences
from rcxc.frontend.evaluate.branches import table_lookup
from rcxc.frontend.evaluate.numbers import expr_of, numeric, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import Keep, is_plain_data, split
from rcxc.frontend.state.values import (
    Constant,
    Enumerated,
    Items,
    Number,
    NumberList,
    Range,
    Reversed,
    Value,
    is_static,
)
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import BinaryOp, Relation

FEW_ITEMS = 2  # So few items are smaller unrolled than in a table.


class Counter(NamedTuple):
    more: ir.Expr
    item: Callable[[], Value]
    step: ir.Body
    place: Value | None = None  # The iteration's index, if the counter is that.


def known_length(cx: Context, iterable: Value, span: Span) -> int | None:
    if isinstance(iterable, Enumerated | Reversed):
        return known_length(cx, iterable.iterable, span)
    if isinstance(iterable, Range) and not is_static(iterable):
        return None
    return sequences.length_of(cx, iterable, span)


def can_count(cx: Context, iterable: Value) -> bool:
    if isinstance(iterable, Enumerated):
        return can_count(cx, iterable.iterable)
    if isinstance(iterable, Items) and iterable.is_static and len(iterable.items) > FEW_ITEMS:
        shapes = {split(cx, item, Keep.TABLES)[0] for item in iterable.items}
        return len(shapes) == 1 and is_plain_data(cx, shape := shapes.pop()) and not is_static(shape)
    return isinstance(iterable, Range | NumberList | Reversed)


def count_over(cx: Context, iterable: Value, name: str, table_name: str, span: Span) -> Counter:
    """Emit the counter's first value."""
    match iterable:
        case Range():
            return _over_range(cx, iterable, name, span)
        case Enumerated():
            inner = count_over(cx, iterable.iterable, "index", table_name, span)
            extra = inner if inner.place else _up_to(cx, cx.int_type.bounds.high, span)
            assert extra.place is not None
            number = arithmetic.binary(cx, BinaryOp.ADD, extra.place, iterable.start, span)
            steps = inner.step if inner.place else inner.step + extra.step
            return Counter(inner.more, lambda: Items((number, inner.item())), steps, extra.place)
        case Reversed(iterable=numbers):
            down = _over_range(
                cx, Range(Constant(numbers.array.length - 1), Constant(-1), Constant(-1)), "index", span
            )
            return down._replace(item=lambda: sequences.index(cx, numbers, down.item(), span))
    counter = _up_to(cx, sequences.length_of(cx, iterable, span), span)
    place = counter.item()
    if isinstance(iterable, NumberList):
        return counter._replace(item=lambda: sequences.index(cx, iterable, place, span))
    rows = sequences.items_of(cx, iterable, span)
    entry = table_lookup(cx, rows, expr_of(cx, place, span), table_name, span)
    return counter._replace(item=lambda: entry or sequences.pick(cx, rows, place, span, is_checked=True))


def total_over(
    cx: Context, numbers: Range, start: Value, term: Callable[[Value], Value], span: Span
) -> Number:
    """Add up a term for each item of a range with run-time bounds."""
    counter = count_over(cx, stabilise(cx, numbers, span), "index", "table", span)
    total = ir.Var("total", span)
    cx.assign(total, Number(expr_of(cx, start, span)), span)
    added = ir.Binary(BinaryOp.ADD, ir.Load(total), expr_of(cx, term(counter.item()), span), span)
    add = ir.Assign(total, added, span)
    cx.emit(ir.Loop(ir.Label("items"), counter.more, (add,), counter.step, span))
    return cx.load(total)


def _up_to(cx: Context, count: int, span: Span) -> Counter:
    counter = _over_range(cx, Range(Constant(0), Constant(count), Constant(1)), "index", span)
    return counter._replace(place=counter.item())


def _over_range(cx: Context, numbers: Range, name: str, span: Span) -> Counter:
    variable = ir.Var(name, span)
    current = ir.Load(variable)
    start, stop, step = numbers.start, numbers.stop, numbers.step
    fits, (lowest, highest) = cx.int_type.holds, cx.int_type.bounds
    offset, may_overshoot = 0, True
    if is_static(numbers):
        known = sequences.constant_range(cx, numbers, span)
        for end in (known[0], known[-1]):
            expr_of(cx, Constant(end), span)
        direction = 1 if known.step > 0 else -1
        # The counter must be able to pass the last item, so next to the limit it runs one behind.
        offset = 0 if fits(known[-1] + direction) else direction
        if not fits(known[0] - offset):
            raise error_at(span, "a range cannot cover all of the brick's numbers", "leave out one end")
        start, stop = Constant(known[0] - offset), Constant(known[-1] - offset + direction)
        step = Constant(known.step if known[0] != known[-1] else direction)
        may_overshoot = not fits(known[-1] - offset + known.step)
    cx.emit(ir.Assign(variable, expr_of(cx, start, span), span))
    size, counter = expr_of(cx, step, span), Number(current)
    below = comparisons.order(cx, Relation.LESS, counter, stop, span)
    above = comparisons.order(cx, Relation.GREATER, counter, stop, span)

    def clamped(op: BinaryOp, limit: int) -> ir.Expr:
        """The step past the end must not overflow, since the program never sees that value."""
        if not may_overshoot or numeric(step) in (1, -1):
            return current
        last_safe = arithmetic.binary(cx, BinaryOp.SUBTRACT, Constant(limit), step, span)
        return ir.Binary(op, current, expr_of(cx, last_safe, span), span)

    rising, falling = partial(clamped, BinaryOp.MIN, highest), partial(clamped, BinaryOp.MAX, lowest)
    if isinstance(size, ir.Const):
        more, before = (below, rising()) if size.value > 0 else (above, falling())
    else:
        failure = ir.Fail(ir.Fault.BAD_VALUE, span, "range() cannot have a step of 0")
        cx.emit(ir.If(ir.Compare(Relation.EQUAL, size, ir.Const(0)), (failure,), (), span))
        is_rising = ir.Compare(Relation.GREATER, size, ir.Const(0))
        more, before = ir.Select(is_rising, below, above), ir.Select(is_rising, rising(), falling())
    item = Number(ir.Binary(BinaryOp.ADD, current, ir.Const(offset), span)) if offset else counter
    return Counter(
        more, lambda: item, (ir.Assign(variable, ir.Binary(BinaryOp.ADD, before, size, span), span),)
    )
