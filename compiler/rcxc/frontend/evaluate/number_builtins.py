"""The built-ins that compute a number."""

from collections.abc import Callable
from functools import partial
from math import isfinite

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import arithmetic, floats, library, lists, methods, sequences
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    float_of,
    is_literal,
    is_numeric,
    is_real,
    numeric,
    stabilise,
    string_of,
    whole_constant,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Constant,
    Hole,
    Items,
    List,
    Number,
    Range,
    Value,
    Window,
    options_of,
)
from rcxc.ir import nodes as ir

_ZERO = Constant(0)
_MANY = 1000


def int_(cx: Context, span: Span, value: Value = _ZERO, base: Value = NONE) -> Value:
    if own := methods.call_special(cx, value, "__int__", span):
        return own
    if (words := string_of(value)) is not None:
        return _parsed(cx, partial(int, words, int(numeric(base) or 10)), value, span)
    if (constant := numeric(value)) is not None:
        return Constant(int(constant), is_literal(value))
    if is_real(value):
        return Number(ir.ToInt(float_of(cx, value, span), span))
    return Number(expr_of(cx, value, span), is_stable=isinstance(value, Number) and value.is_stable)


def float_(cx: Context, span: Span, value: Value = _ZERO) -> Value:
    if own := methods.call_special(cx, value, "__float__", span):
        return own
    if (words := string_of(value)) is not None:
        return _parsed(cx, partial(float, words), value, span)
    if numeric(value) is None:
        return floats.convert(cx, value, span)
    return arithmetic.binary(cx, ir.BinaryOp.MULTIPLY, value, Constant(1.0), span)


def round_(cx: Context, span: Span, value: Value, ndigits: Value = NONE) -> Value:
    constant = numeric(value)
    if ndigits == NONE:
        if constant is not None:
            return Constant(round(constant), is_literal(value))
        if not is_real(value):
            return int_(cx, span, value)
        return library.call_in(cx, library.FLOATS, "_round", span, value)
    places = whole_constant(cx, ndigits, span, "the number of digits")
    if abs(places) > _MANY:
        raise arithmetic.too_large(span)
    if constant is None:
        helper = "_round_float" if is_real(value) else "_round_whole"
        return library.call_in(cx, library.FLOATS, helper, span, value, ndigits)
    try:
        return Constant(round(constant, places), is_literal(value))
    except OverflowError:
        raise arithmetic.too_large(span) from None


def abs_(cx: Context, span: Span, value: Value) -> Value:
    return methods.call_special(cx, value, "__abs__", span) or arithmetic.unary(
        cx, ir.UnaryOp.ABS, value, span
    )


def divmod_(cx: Context, span: Span, left: Value, right: Value) -> Value:
    left, right = stabilise(cx, left, span), stabilise(cx, right, span)
    ops = ir.BinaryOp.FLOOR_DIVIDE, ir.BinaryOp.MODULO
    return Items(tuple(arithmetic.binary(cx, op, left, right, span) for op in ops))


def sum_(cx: Context, span: Span, values: Value, start: Value = _ZERO) -> Value:
    if is_numeric(start) and (items := _few_numbers(cx, values, span)) is not None:
        return _reduce(cx, ir.BinaryOp.ADD, [start, *items], span)
    if (
        isinstance(values, ArrayList)
        and values.columns.item == Hole(is_float=True)
        and numeric(start) is not None
    ):
        start = float_(cx, span, start) if sequences.known_length(cx, values, span) else start
    return library.call(
        cx, "_sum", span, methods.call_special(cx, values, "_in_any_order", span) or values, start
    )


def extreme(
    op: ir.BinaryOp,
    cx: Context,
    span: Span,
    first: Value,
    *rest: Value,
    key: Value = NONE,
    default: Value | None = None,
) -> Value:
    values = Items((first, *rest)) if rest else first
    if key == NONE and (items := _few_numbers(cx, values, span)):
        return _reduce(cx, op, list(items), span)
    values = sequences.consume(cx, values, span)
    is_indexable = isinstance(values, Items | List | Range | Window)
    helper = "_extreme_of_sequence" if is_indexable else "_extreme"
    given = values if is_indexable else sequences.make_iterator(cx, values)
    return library.call(
        cx, helper, span, given, Constant(op is ir.BinaryOp.MAX), key, Items((default,) if default else ())
    )


def _few_numbers(cx: Context, values: Value, span: Span) -> tuple[Value, ...] | None:
    """The items, if they are numbers that are best combined without a loop."""
    length = sequences.known_length(cx, values, span)
    if length is None or not isinstance(values, Items | List | Range):
        return None
    if isinstance(values, ArrayList) and length > lists.SHORT_LIST:
        return None
    items = sequences.items_of(cx, values, span)
    return (
        items
        if all(is_numeric(option) or option == NONE for item in items for option in options_of(item))
        else None
    )


def _reduce(cx: Context, op: ir.BinaryOp, items: list[Value], span: Span) -> Value:
    cx.charge(span, len(items))
    if len(items) > lists.SHORT_LIST:
        items = [stabilise(cx, item, span) for item in items]
    result = items[0]
    for count, item in enumerate(items[1:], 1):
        if op is ir.BinaryOp.ADD and result == _ZERO and isinstance(item, Number) and not is_real(item):
            result = int_(cx, span, item)
        else:
            operands = arithmetic.as_operands(cx, [result, item], span)
            result = distribute(cx, operands, span, lambda a, b: arithmetic.binary(cx, op, a, b, span))
        if count % 16 == 0:  # Keep the tree shallow.
            result = stabilise(cx, result, span)
    return result


def _parsed(cx: Context, parse: Callable[[], float], words: Value, span: Span) -> Value:
    try:
        number = parse()
    except ValueError:
        message = f"{string_of(words)!r} is not a number"
        raise cx.fault(ir.Fault.BAD_VALUE, span, message, "check its spelling", False, message) from None
    if isinstance(number, float) and not isfinite(number):
        raise error_at(
            span, advice.NO_INFINITY, "use None for 'nothing yet', or a large number such as 30000"
        )
    return Constant(number)
