"""Arithmetic. Constants are folded at full precision; the rest becomes IR."""

import operator
from collections.abc import Callable
from math import isfinite
from typing import Any

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice, limits
from rcxc.frontend.evaluate.numbers import expr_of, is_literal, is_numeric, numeric, stabilise, whole_constant
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.shapes import as_number, join_kinds
from rcxc.frontend.state.values import Constant, Member, Number, Scalar, Value
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir

_BITWISE = (ir.BinaryOp.AND, ir.BinaryOp.OR, ir.BinaryOp.XOR)
_EXTREMES = (ir.BinaryOp.MIN, ir.BinaryOp.MAX)
_SHIFTS = (ir.BinaryOp.SHIFT_LEFT, ir.BinaryOp.SHIFT_RIGHT)


def unary(cx: Context, op: ir.UnaryOp, operand: Value, span: Span) -> Value:
    if numeric(operand) is not None:
        return _fold(arithmetic.UNARY[op], span, operand)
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
    for wide, other in ((first, right), (second, left)):
        # A bound that no number on the brick can reach changes nothing.
        if wide is not None and (
            wide > ir.INT_MAX if op is ir.BinaryOp.MIN else op is ir.BinaryOp.MAX and wide < ir.INT_MIN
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
    if second is None and is_numeric(exponent):
        raise not_static(
            span, "the exponent must be a constant", "for a power of two write 1 << n; else use a loop"
        )
    count = whole_constant(cx, exponent, span, "an exponent")
    if count < 0:
        raise not_static(span, "a negative exponent gives a float", advice.NO_FRACTIONS)
    factor = stabilise(cx, Number(expr_of(cx, base, span)), span)
    # From the 16th power on only -1, 0 and 1 fit, and for them only the parity counts.
    count = min(count, 16 + count % 2)
    result: Value = factor if count else Constant(1)
    for _ in range(count - 1):
        result = binary(cx, ir.BinaryOp.MULTIPLY, result, factor, span)
    return result


def divide(cx: Context, left: Value, right: Value, span: Span) -> Value:
    if numeric(left) is None or numeric(right) is None:
        for operand in (left, right):
            if not is_numeric(operand):
                expr_of(cx, operand, span)
        raise not_static(span, "'/' gives a float, and the brick has only whole numbers", "use // instead")
    _check_divisor(cx, right, span)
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
        f"the brick's own numbers go from {ir.INT_MIN} to {ir.INT_MAX}",
    )
