"""Arithmetic. Constants are folded at full precision; the rest becomes IR."""

import operator
from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.evaluate import floats, library
from rcxc.frontend.evaluate.numbers import (
    collapse,
    expr_of,
    float_of,
    is_literal,
    is_numeric,
    is_real,
    numeric,
    stabilise,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import as_number, join_kinds
from rcxc.frontend.state.values import Choice, Constant, Member, Number, Scalar, Value, is_static
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir

_BITWISE = (ir.BinaryOp.AND, ir.BinaryOp.OR, ir.BinaryOp.XOR)
_EXTREMES = (ir.BinaryOp.MIN, ir.BinaryOp.MAX)
_SHIFTS = (ir.BinaryOp.SHIFT_LEFT, ir.BinaryOp.SHIFT_RIGHT)


def unary(cx: Context, op: ir.UnaryOp, operand: Value, span: Span) -> Value:
    if numeric(operand) is not None:
        return _fold(arithmetic.UNARY[op], span, operand)
    if is_real(operand) and op is not ir.UnaryOp.INVERT:
        return Number(ir.FloatUnary(ir.FloatUnaryOp[op.name], float_of(cx, operand, span)), Scalar.FLOAT)
    return Number(ir.Unary(op, expr_of(cx, operand, span), span))


def binary(cx: Context, op: ir.BinaryOp, left: Value, right: Value, span: Span) -> Value:
    first, second = numeric(left), numeric(right)
    if op in (ir.BinaryOp.FLOOR_DIVIDE, ir.BinaryOp.MODULO):
        _check_divisor(cx, right, span)
    if op in _SHIFTS and second is not None and second < 0:
        hint = "shift the other way instead"
        raise cx.fault(ir.Fault.NEGATIVE_SHIFT, span, "the shift count is negative", hint, is_literal(right))
    if first is not None and second is not None:
        if op is ir.BinaryOp.SHIFT_LEFT and first and second > limits.CONSTANT_BITS:
            raise too_large(span)
        if op in _EXTREMES and (isinstance(left, Member) or isinstance(right, Member)):
            return left if arithmetic.BINARY[op](first, second) == first else right  # type: ignore[arg-type]
        return _fold(arithmetic.BINARY[op], span, left, right)
    if (is_real(left) or is_real(right)) and op not in (*_BITWISE, *_SHIFTS):
        return floats.binary(cx, op, left, right, span)
    low, high = cx.int_type.bounds
    for wide, other in ((first, right), (second, left)):
        # A bound that no number on the brick can reach changes nothing.
        if wide is not None and (
            wide > high if op is ir.BinaryOp.MIN else op is ir.BinaryOp.MAX and wide < low
        ):
            return Number(expr_of(cx, other, span))
    expr = ir.Binary(op, expr_of(cx, left, span), expr_of(cx, right, span), span)
    kind = join_kinds([number.kind for value in (left, right) if (number := as_number(cx, value))])
    return Number(expr, kind if op in _EXTREMES or (kind is Scalar.BOOL and op in _BITWISE) else Scalar.INT)


def power(cx: Context, base: Value, exponent: Value, span: Span) -> Value:
    first, second = numeric(base), numeric(exponent)
    if first is not None and second is not None:
        if (
            isinstance(first, int)
            and max(abs(first).bit_length() - 1, 0) * int(second) > limits.CONSTANT_BITS
        ):
            raise too_large(span)
        return _fold(operator.pow, span, base, exponent)
    if is_real(base) or is_real(exponent) or (second is not None and second < 0):
        return floats.power(cx, base, exponent, span)
    if second is None:
        operands = (Number(expr_of(cx, operand, span)) for operand in (base, exponent))
        return library.call(cx, "_whole_power", span, *operands)
    factor = stabilise(cx, Number(expr_of(cx, base, span)), span)
    # From there on only -1, 0 and 1 fit, and for them only the parity counts.
    count = min(int(second), cx.int_type.bits + int(second) % 2)
    result: Value = factor if count else Constant(1)
    for _ in range(count - 1):
        result = binary(cx, ir.BinaryOp.MULTIPLY, result, factor, span)
    return result


def divide(cx: Context, left: Value, right: Value, span: Span) -> Value:
    for operand in (left, right):
        if not is_numeric(operand):
            expr_of(cx, operand, span)
    _check_divisor(cx, right, span)
    if numeric(left) is None or numeric(right) is None:
        return floats.divide(cx, left, right, span)
    return _fold(operator.truediv, span, left, right)


def _check_divisor(cx: Context, divisor: Value, span: Span) -> None:
    if numeric(divisor) == 0:
        hint = "test the divisor with 'if' first"
        raise cx.fault(ir.Fault.ZERO_DIVISOR, span, "this is a division by zero", hint, is_literal(divisor))


def _fold(function: Callable[..., Any], span: Span, *operands: Value) -> Value:
    numbers = [numeric(operand) for operand in operands]
    try:
        result = function(
            *(int(n) if function is operator.invert and isinstance(n, bool) else n for n in numbers)
        )
    except OverflowError:
        raise too_large(span) from None
    except ZeroDivisionError:
        raise error_at(span, "this is a division by zero", "0 has no negative powers") from None
    except TypeError:
        raise error_at(span, "this operator needs whole numbers, not floats", "use int() first") from None
    if isinstance(result, complex):
        raise error_at(span, "this gives a complex number", "take the root of a number that is not negative")
    if result.bit_length() > limits.CONSTANT_BITS if isinstance(result, int) else not isfinite(result):
        raise too_large(span)
    return Constant(result, is_literal(*operands))


def too_large(span: Span) -> Exception:
    return error_at(
        span,
        f"this constant is too large: the limit while building is {limits.CONSTANT_BITS} bits",
        "the brick's own numbers have 16 or 32 bits",
    )


def as_operands(cx: Context, values: Sequence[Value], span: Span) -> list[Value]:
    """Without `None`. A choice among numbers becomes one number, unless each option could be folded."""
    values = [without_none(cx, value, span) for value in values]
    choices = [value for value in values if isinstance(value, Choice)]
    is_foldable = (
        len(choices) == 1 and not choices[0].payloads and sum(map(is_static, values)) == len(values) - 1
    )
    return values if is_foldable else [collapse(cx, v, span) if isinstance(v, Choice) else v for v in values]
