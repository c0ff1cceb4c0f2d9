"""Tuples, lists and ranges: making them, and getting at their items."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice, limits
from rcxc.frontend.evaluate import arithmetic
from rcxc.frontend.evaluate.branches import choose, distribute, table_lookup
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    hint_for_number,
    in_order,
    is_literal,
    is_numeric,
    not_a_number,
    numeric,
    stabilise,
    whole_constant,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.shapes import as_number, common_hole, hole_for
from rcxc.frontend.state.values import (
    NONE,
    Choice,
    Class,
    Constant,
    Enumerated,
    Instance,
    Items,
    IteratorValue,
    Number,
    NumberList,
    Range,
    Reversed,
    Value,
    describe,
    function_name,
    size_of,
)
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect

UNNAMED = "list"  # An array's name until a variable holds it.
SHORT_LIST = 3  # Up to this length, code for each element is smaller than a loop.


def check_length(count: int, span: Span) -> None:
    if count > limits.SEQUENCE_ITEMS:
        raise error_at(
            span,
            f"this is too long: a list or tuple may have {limits.SEQUENCE_ITEMS} items at most",
            "keep a running total or the last few values, not all of them",
        )


def check_size(cx: Context, value: Value, span: Span) -> None:
    """Check a value that is about to be named, since each line that uses the name twice could double it."""
    if isinstance(value, Choice | IteratorValue):
        size = size_of(value)
        check_length(size, span)
        cx.charge_items(size, span)


def make_tuple(items: Sequence[Value], span: Span, is_list: bool = False) -> Items:
    result = Items(tuple(items), is_list)
    check_length(result.size, span)
    return result


def make_list(cx: Context, items: Sequence[Value], span: Span) -> Value:
    if not items:
        raise error_at(
            span, "an empty list could never hold anything, since lists cannot grow", advice.FIXED_LISTS
        )
    hole = common_hole(cx, tuple(items))
    if hole is None:
        return make_tuple(items, span, is_list=True)
    result = NumberList(ir.Array(UNNAMED, span, len(items)), hole, cx.home())
    cx.routine.is_private = True
    if len(set(items)) == 1:
        cx.emit(ir.Fill(result.array, _element_expr(cx, result, items[0], span), span))
    else:
        cx.charge(span, len(items))
        for place, item in enumerate(items):
            cx.emit(ir.Store(result.array, ir.Const(place), _element_expr(cx, result, item, span), span))
    return result


def repeat(cx: Context, items: Sequence[Value], times: Value, span: Span) -> list[Value]:
    count = max(0, whole_constant(cx, times, span, "the length of a list or tuple")) if items else 0
    check_length(len(items) * count, span)
    cx.charge_items(len(items) * count, span)
    return [stabilise(cx, item, span) for item in items] * count


def constant_range(cx: Context, numbers: Range, span: Span) -> range:
    ends = (
        whole_constant(cx, end, span, "this range") for end in (numbers.start, numbers.stop, numbers.step)
    )
    return range(*ends)


def range_value(numbers: range) -> Range:
    return Range(Constant(numbers.start), Constant(numbers.stop), Constant(numbers.step))


def range_length(numbers: range) -> int:
    """`len` refuses ranges beyond the machine's word."""
    return (numbers[-1] - numbers[0]) // numbers.step + 1 if numbers else 0


def length_of(cx: Context, value: Value, span: Span) -> int:
    match value:
        case NumberList():
            return value.array.length
        case Range():
            return range_length(constant_range(cx, value, span))
    return len(items_of(cx, value, span))


def make_iterator(cx: Context, iterable: Value) -> IteratorValue:
    return IteratorValue(iterable, Cell("iterator", cx.home()))


def consume(cx: Context, value: Value, span: Span) -> Value:
    """The items to iterate over. An iterator is refused wherever CPython might find it exhausted."""
    if not isinstance(value, IteratorValue):
        return value
    home = value.used.home
    if cx.state.folding_since is not None and home.serial < cx.state.folding_since.serial:
        cx.abort_folding()
    if home.routine is not cx.routine or home.loop != cx.state.loop or cx.env.get(value.used) is not None:
        hint = "write enumerate(...) or reversed(...) in the 'for' itself, or put tuple() round it"
        raise not_static(span, "this iterator may be used up already by an earlier loop", hint)
    cx.env.set(value.used, Binding(NONE, (), None, span))
    return value.iterable


def items_of(cx: Context, value: Value, span: Span) -> tuple[Value, ...]:
    items = _items_of(cx, consume(cx, value, span), span)
    cx.charge_items(len(items), span)
    return items


def _items_of(cx: Context, value: Value, span: Span) -> tuple[Value, ...]:
    match value:
        case Items():
            return value.items
        case NumberList():
            return tuple(element(cx, value, ir.Const(place), span) for place in range(value.array.length))
        case Reversed():
            return items_of(cx, value.iterable, span)[::-1]
        case Range():
            numbers = constant_range(cx, value, span)
            check_length(range_length(numbers), span)
            return tuple(Constant(number, is_literal=False) for number in numbers)
        case Enumerated():
            start = stabilise(cx, value.start, span)
            return tuple(
                Items((arithmetic.binary(cx, ir.BinaryOp.ADD, start, Constant(place), span), item))
                for place, item in enumerate(items_of(cx, value.iterable, span))
            )
        case Class(is_enum=True):
            return value.distinct_members()
        case Choice():
            lengths = {length_of(cx, option, span) for option in value.options}
            if len(lengths) > 1:
                raise not_static(span, "these rows differ in length", "give every row the same length")
            row = stabilise(cx, value, span)
            return tuple(
                stabilise(cx, index(cx, row, Constant(place), span), span) for place in range(lengths.pop())
            )
    raise not_a_sequence(value, span)


def not_a_sequence(value: Value, span: Span) -> Exception:
    if is_numeric(value):
        hint = "only a tuple or a list has items; to count up to a number, use range()"
    elif function_name(value) or isinstance(value, Constant):
        hint = hint_for_number(value)
    else:
        hint = "use a tuple, a list or a range"
    return error_at(span, f"this is {describe(value)}, which has no items", hint)


def element(cx: Context, numbers: NumberList, place: ir.Expr, span: Span) -> Number:
    return Number(ir.Element(numbers.array, place, span), cx.cache.kinds.read(numbers.array))


@contextmanager
def each_element(cx: Context, numbers: NumberList, first: int, span: Span) -> Iterator[Number]:
    """An IR loop around what is emitted inside."""
    place = ir.Var("index", span)
    cx.emit(ir.Assign(place, ir.Const(first), span))
    with cx.capture() as body:
        yield element(cx, numbers, ir.Load(place), span)
    more = ir.Compare(ir.Relation.LESS, ir.Load(place), ir.Const(numbers.array.length))
    step = ir.Assign(place, ir.Binary(ir.BinaryOp.ADD, ir.Load(place), ir.Const(1), span), span)
    cx.emit(ir.Loop(ir.Label("items"), more, tuple(body), (step,), span))


def index(cx: Context, container: Value, place: Value, span: Span, name: str = "table") -> Value:
    is_one_of_several = isinstance(container, Choice)

    def of_options(container: Value, place: Value) -> Value:
        if not isinstance(container, Items | NumberList | Range):
            raise not_a_sequence(container, span)
        length = length_of(cx, container, span)
        known = _checked_index(cx, place, length, span, is_one_of_several)
        if isinstance(container, NumberList):
            return element(
                cx, container, expr_of(cx, place, span) if known is None else ir.Const(known), span
            )
        # Every item is computed, in order, whichever is picked.
        items = items_of(cx, stabilise(cx, container, span), span)
        if known is not None:
            return items[known]
        return table_lookup(cx, items, expr_of(cx, place, span), name, span) or pick(cx, items, place, span)

    return distribute(cx, [container, place], span, of_options)


def pick(cx: Context, items: tuple[Value, ...], place: Value, span: Span, is_checked: bool = False) -> Value:
    """`items[place]` for values that a lookup table cannot hold."""
    if not is_checked:
        given, length, zero = expr_of(cx, stabilise(cx, place, span), span), ir.Const(len(items)), ir.Const(0)
        from_end = ir.Binary(ir.BinaryOp.ADD, given, length, span)
        place = stabilise(
            cx, Number(ir.Select(ir.Compare(ir.Relation.LESS, given, zero), from_end, given)), span
        )
        checked = expr_of(cx, place, span)
        below = ir.Compare(ir.Relation.LESS, checked, zero)
        above = ir.Compare(ir.Relation.GREATER_EQUAL, checked, length)
        failure = ir.Do(Effect.REPORT_INDEX, (length, checked), span), ir.Fail(ir.Fault.BAD_INDEX, span)
        cx.emit(ir.If(ir.Logical(False, below, above), failure, (), span))
    cx.routine.is_private = True
    choice = Choice(stabilise(cx, place, span), items)
    return choose(cx, choice, span, lambda item: item) if common_hole(cx, items) else choice


def take_slice(cx: Context, container: Value, bounds: list[Value], span: Span) -> Value:
    start, stop, step = (
        None if end == Constant(None) else whole_constant(cx, end, span, "a slice") for end in bounds
    )
    if step == 0:
        raise error_at(span, "a slice cannot have a step of 0", "leave the step out")
    if isinstance(container, Range):
        return range_value(constant_range(cx, container, span)[start:stop:step])
    items = items_of(cx, container, span)[start:stop:step]
    if isinstance(container, NumberList):
        return make_list(cx, items, span)
    return Items(items, isinstance(container, Items) and container.is_list)


def store_item(cx: Context, container: Value, place: Value, value: Value, span: Span) -> None:
    is_one_of_several = isinstance(container, Choice)

    def of_options(container: Value, place: Value) -> None:
        if isinstance(container, Items):
            if not container.is_list:
                raise error_at(span, "a tuple cannot be changed", "make it a list, with square brackets")
            for item in container.items:
                if numeric(item) is not None:
                    expr_of(cx, item, span)
            hint = "for objects, grow a tuple and keep indices into it; for pairs, keep two lists"
            if isinstance(value, Instance) and NONE in container.items:
                hint = advice.list_of_objects(value.owner.name)
            raise error_at(span, "only a list of numbers can be changed", hint)
        if not isinstance(container, NumberList):
            raise not_a_sequence(container, span)
        known = _checked_index(cx, place, container.array.length, span, is_one_of_several)
        where = expr_of(cx, place, span) if known is None else ir.Const(known)
        cx.emit(ir.Store(container.array, where, _element_expr(cx, container, value, span), span))

    if is_one_of_several:
        value = stabilise(cx, value, span)
    distribute(cx, [container, place], span, of_options)


def _element_expr(cx: Context, numbers: NumberList, value: Value, span: Span) -> ir.Expr:
    number = as_number(cx, value)
    if isinstance(value, Instance):
        hint = f"{advice.list_of_objects(value.owner.name)}; or store a number that it gives"
        raise error_at(span, f"this is a list of numbers, so it cannot hold {describe(value)}", hint)
    if number is None:
        raise not_a_number(cx, value, span)
    if hole_for(number.kind) != numbers.hole:
        message = f"each item of this list is {describe(numbers.hole)}, so it cannot hold {describe(value)}"
        raise error_at(span, message, "fill the list with that sort of value from the start")
    cx.cache.kinds.write(numbers.array, number.kind)
    return number.expr


def _checked_index(cx: Context, place: Value, length: int, span: Span, is_one_of_several: bool) -> int | None:
    """A constant index, counted from the front; `None` if it is a run-time value."""
    known = 0 if isinstance(place, Number) else whole_constant(cx, place, span, "an index")
    if not -length <= known < length:
        hint = f"the first item is 0, and the last {length - 1}" if length else "there are no items"
        message = f"index {known} is out of range for {length} items"
        is_sure = is_literal(place) and not is_one_of_several
        detail = f"the index is {known}, and the length is {length}"
        raise cx.fault(ir.Fault.BAD_INDEX, span, message, hint, is_sure, detail)
    return None if isinstance(place, Number) else known % length


def evaluate_all(cx: Context, nodes: Sequence[ast.expr], span: Span) -> list[Value]:
    """Evaluate from left to right, and spread out the starred ones."""

    def operand(node: ast.expr) -> Value:
        if isinstance(node, ast.Starred):
            return make_tuple(items_of(cx, cx.evaluate(node.value), span), span)
        return cx.evaluate(node)

    values: list[Value] = []
    for node, value in zip(
        nodes, in_order(cx, span, [partial(operand, node) for node in nodes]), strict=True
    ):
        values += items_of(cx, value, span) if isinstance(node, ast.Starred) else [value]
    return values
