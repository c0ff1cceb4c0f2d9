"""The counter that takes a `for` loop through a range, a list or a table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.evaluate import arithmetic, comparisons, lists, sequences
from rcxc.frontend.evaluate.numbers import expr_of, numeric
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import Keep, is_plain_data, split
from rcxc.frontend.state.values import (
    ArrayList,
    Constant,
    Enumerated,
    Items,
    Number,
    Range,
    StaticList,
    Value,
    Window,
    Zipped,
    is_static,
    parts,
)
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import BinaryOp, Relation

FEW_ITEMS = 2  # So few items are smaller unrolled than in a table.
FEW_STRINGS = 4  # Likewise for items with strings or floats, each of which is a choice in a loop.


class Counter(NamedTuple):
    more: ir.Expr
    item: Callable[[], Value]
    step: ir.Body
    place: Value | None = None  # The iteration's index, if the counter is that.


def can_count(cx: Context, iterable: Value, span: Span) -> bool:
    """Whether a loop is better than a copy of its body for each item."""
    match iterable:
        case Enumerated(inner) | Window(inner):
            return can_count(cx, inner, span)
        case Zipped():
            return all(can_count(cx, inner, span) for inner in iterable.iterables.items)
        case StaticList():
            lists.prefer_arrays(cx, iterable, span)
            return can_count(cx, Items(lists.contents(cx, iterable)), span)
        case Items(items=items) if iterable.is_static and len(items) > FEW_ITEMS:
            shapes = {split(cx, item, Keep.TABLES)[0] for item in items}
            if len(shapes) == 1 and isinstance(items[0], ArrayList):
                return True
            is_numbers = len(shapes) == 1 and not is_static(next(iter(shapes)))
            is_uniform = len({len(parts(item)) for item in items}) == 1
            return (is_numbers or (is_uniform and len(items) > FEW_STRINGS)) and all(
                is_plain_data(cx, s) for s in shapes
            )
    return isinstance(iterable, Range | ArrayList)


def count_over(cx: Context, iterable: Value, name: str, table_name: str, span: Span) -> Counter:
    """Emit the counter's first value."""
    match iterable:
        case Range():
            counter = _over_range(cx, iterable, name, span)
            is_from_zero = (numeric(iterable.start), numeric(iterable.step)) == (0, 1)
            return counter._replace(place=counter.item()) if is_from_zero else counter
        case Enumerated():
            inner = count_over(cx, iterable.iterable, "index", table_name, span)
            extra = inner if inner.place else _up_to(cx, Constant(cx.int_type.bounds.high), span)
            assert extra.place is not None
            number = arithmetic.binary(cx, BinaryOp.ADD, extra.place, iterable.start, span)
            steps = inner.step if inner.place else inner.step + extra.step
            return Counter(inner.more, lambda: Items((number, inner.item())), steps, extra.place)
        case Window(sequence, start, stop, is_reversed):
            before = [
                arithmetic.binary(cx, BinaryOp.SUBTRACT, end, Constant(1), span) for end in (stop, start)
            ]
            places = (
                Range(before[0], before[1], Constant(-1)) if is_reversed else Range(start, stop, Constant(1))
            )
            counter = count_over(cx, places, "index", table_name, span)
            return counter._replace(
                item=lambda: sequences.item_at(cx, sequence, counter.item(), span, table_name)
            )
    # The length is read again for each test, since the list may grow meanwhile.
    counter = _up_to(cx, sequences.length(cx, iterable, span), span)
    place = counter.item()
    return counter._replace(item=lambda: sequences.item_at(cx, iterable, place, span, table_name))


def _up_to(cx: Context, count: Value, span: Span) -> Counter:
    counter = _over_range(cx, Range(Constant(0), count, Constant(1)), "index", span)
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
