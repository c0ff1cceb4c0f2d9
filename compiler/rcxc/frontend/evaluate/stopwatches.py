"""`StopWatch.time()` stays at the largest `int`. These rules keep that from giving a wrong answer."""

import ast
from math import ceil, floor

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate.numbers import expr_of, is_literal, negation, numeric, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Constant, Number, Value
from rcxc.ir import nodes as ir

LONGEST_TIME = 23 * 60 * 60 * 1000  # The clock of LEGO's firmware starts again after a day.
_MIRRORED: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.Gt, ast.Gt: ast.Lt, ast.LtE: ast.GtE, ast.GtE: ast.LtE
}  # fmt: skip


def compare_long_time(cx: Context, op: ast.cmpop, left: Value, right: Value, span: Span) -> ir.Expr | None:
    """A fresh reading against a constant beyond its end: ask the watch itself. None for all else."""
    kind = type(op)
    if _is_time(cx, right):
        left, right, kind = right, left, _MIRRORED.get(kind, kind)
    time = numeric(right)
    if not (isinstance(left, Number) and _is_time(cx, left)) or time is None or kind not in _MIRRORED:
        return None
    least = ceil(time) if kind in (ast.Lt, ast.GtE) else floor(time) + 1
    if not _largest(cx) < least <= LONGEST_TIME:
        return None
    if left.has_reached is None:  # A variable has kept only the reading.
        _stop_at_the_end(cx, left, span)
        return ir.Const(int(kind in (ast.Lt, ast.LtE)))
    reached = expr_of(cx, cx.call(left.has_reached, [Constant(least)], span), span)
    return reached if kind in (ast.Gt, ast.GtE) else negation(reached, span)


def before_subtraction(cx: Context, left: Value, right: Value, span: Span) -> tuple[Value, Value]:
    """The operands of `watch.time() - start`, which overflows once the watch has reached its end."""
    if not _is_time(cx, left) or (isinstance(right, Constant) and is_literal(right)):
        return left, right
    left, right = stabilise(cx, left, span), stabilise(cx, right, span)
    _stop_at_the_end(cx, left, span)
    return left, right


def _is_time(cx: Context, value: Value) -> bool:
    return isinstance(value, Number) and cx.is_time(value)


def _largest(cx: Context) -> int:
    return cx.inputs.capabilities.int_type.bounds.high


def _stop_at_the_end(cx: Context, time: Value, span: Span) -> None:
    detail = f"the stopwatch has passed {_largest(cx)} ms: reset() it sooner, or use seconds()"
    at_end = ir.Compare(ir.Relation.EQUAL, expr_of(cx, time, span), ir.Const(_largest(cx)))
    cx.emit(ir.If(at_end, (ir.Fail(ir.Fault.OVERFLOW, span, detail),), (), span))
