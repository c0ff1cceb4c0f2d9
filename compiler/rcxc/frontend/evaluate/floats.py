"""Arithmetic on floats that only the brick knows, and what to write where it has none."""

from fractions import Fraction

from rcxc.diagnostics import Span
from rcxc.frontend import advice
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.evaluate import library
from rcxc.frontend.evaluate.numbers import expr_of, float_of, is_numeric, no_floats, numeric, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Number, Scalar, Value, is_static
from rcxc.ir import nodes as ir

_SMALL_POWER = 4  # Up to this, a product is quicker than a call.
_NEEDS_A_FLOAT = "this needs a float, and this brick has only whole numbers"
_OPERATORS = {op: ir.FloatOp[op.name] for op in ir.BinaryOp if op.name in ir.FloatOp.__members__}
_HELPERS = {ir.BinaryOp.FLOOR_DIVIDE: "_floor_divide", ir.BinaryOp.MODULO: "_modulo"}


def binary(cx: Context, op: ir.BinaryOp, left: Value, right: Value, span: Span) -> Value:
    _require_floats(cx, op.value, left, right, span)
    if op in _OPERATORS:
        return _operation(cx, _OPERATORS[op], left, right, span)
    dividend, divisor = (stabilise(cx, convert(cx, side, span), span) for side in (left, right))
    cx.require(is_nonzero(cx, divisor, span), ir.Fault.ZERO_DIVISOR, span, "")
    return library.call_in(cx, library.FLOATS, _HELPERS[op], span, dividend, divisor)


def divide(cx: Context, left: Value, right: Value, span: Span) -> Value:
    _require_floats(cx, "/", left, right, span)
    return _operation(cx, ir.FloatOp.DIVIDE, left, right, span)


def power(cx: Context, base: Value, exponent: Value, span: Span) -> Value:
    _require_floats(cx, "**", base, exponent, span)
    result = factor = stabilise(cx, convert(cx, base, span), span)
    if (count := numeric(exponent)) not in range(1, _SMALL_POWER + 1):
        return library.call_in(
            cx,
            library.FLOATS,
            "_power",
            span,
            factor,
            exponent if is_static(exponent) else convert(cx, exponent, span),
        )
    for _ in range(int(count or 0) - 1):
        result = _operation(cx, ir.FloatOp.MULTIPLY, result, factor, span)
    return result


def convert(cx: Context, value: Value, span: Span) -> Number:
    if not cx.has_floats and is_numeric(value):
        raise no_floats(cx, span, _NEEDS_A_FLOAT)
    expr = float_of(cx, value, span)
    return Number(expr, Scalar.FLOAT, value.is_stable if isinstance(value, Number) else is_static(value))


def is_nonzero(cx: Context, value: Value, span: Span) -> ir.Expr:
    return ir.FloatCompare(ir.Relation.NOT_EQUAL, float_of(cx, value, span), ir.FloatConst(0.0))


def _operation(cx: Context, op: ir.FloatOp, left: Value, right: Value, span: Span) -> Number:
    first, second = float_of(cx, left, span), float_of(cx, right, span)
    return Number(ir.FloatBinary(op, first, second, span, not cx.frame.is_proved_safe), Scalar.FLOAT)


def _require_floats(cx: Context, operator: str, left: Value, right: Value, span: Span) -> None:
    for operand in (left, right):
        if not is_numeric(operand):
            expr_of(cx, operand, span)
    if not cx.has_floats and cx.file.origin is not Origin.USER:
        raise no_floats(cx, span, _NEEDS_A_FLOAT)
    if not cx.has_floats:
        message = f"this '{operator}' gives a float, and this brick has only whole numbers"
        raise no_floats(cx, span, message, _scaled_form(operator, left, right))


def _scaled_form(operator: str, left: Value, right: Value) -> str:
    constant, other = (numeric(left), right) if numeric(right) is None else (numeric(right), left)
    if operator == "/" and not isinstance(numeric(right), float):
        return "use // instead, and multiply first to keep more digits, as in a * 100 // b"
    if not constant or operator not in ("*", "/", "//"):
        return advice.NO_FRACTIONS
    exact = Fraction(constant) if operator == "*" else 1 / Fraction(constant)
    ratio = exact.limit_denominator(max(min(int(ir.INT_MAX / abs(exact)), 1000), 1))
    if not ratio:
        return advice.NO_FRACTIONS
    name = other.expr.var.name if isinstance(other, Number) and isinstance(other.expr, ir.Load) else "x"
    factor = "" if ratio.numerator == 1 else f" * {ratio.numerator}"
    return f"scale in whole numbers: write {name}{factor}" + f" // {ratio.denominator}" * (
        ratio.denominator > 1
    )
