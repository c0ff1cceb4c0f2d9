"""Python's operators, dispatched on what their operands are."""

import ast

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import arithmetic, stopwatches
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import expr_of, numeric
from rcxc.frontend.evaluate.sequences import items_of, make_tuple, repeat
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Constant, Items, Number, NumberList, Value, describe
from rcxc.ir import nodes as ir

_UNARY = {ast.USub: ir.UnaryOp.NEGATE, ast.Invert: ir.UnaryOp.INVERT}
_OPERATORS: dict[type[ast.operator], ir.BinaryOp] = {
    ast.Add: ir.BinaryOp.ADD,
    ast.Sub: ir.BinaryOp.SUBTRACT,
    ast.Mult: ir.BinaryOp.MULTIPLY,
    ast.FloorDiv: ir.BinaryOp.FLOOR_DIVIDE,
    ast.Mod: ir.BinaryOp.MODULO,
    ast.BitAnd: ir.BinaryOp.AND,
    ast.BitOr: ir.BinaryOp.OR,
    ast.BitXor: ir.BinaryOp.XOR,
    ast.LShift: ir.BinaryOp.SHIFT_LEFT,
    ast.RShift: ir.BinaryOp.SHIFT_RIGHT,
}


def apply(cx: Context, op: ast.operator, left: Value, right: Value, span: Span) -> Value:
    def on_options(left: Value, right: Value) -> Value:
        if isinstance(left, Items | NumberList) or isinstance(right, Items | NumberList):
            return _on_sequences(cx, op, left, right, span)
        if isinstance(op, ast.Sub):
            left, right = stopwatches.before_subtraction(cx, left, right, span)
        if isinstance(op, ast.Pow):
            return arithmetic.power(cx, left, right, span)
        if isinstance(op, ast.Div):
            return arithmetic.divide(cx, left, right, span)
        return arithmetic.binary(cx, _OPERATORS[type(op)], left, right, span)

    return distribute(cx, [left, right], span, on_options)


def unary(cx: Context, op: ast.unaryop, span: Span, operand: Value) -> Value:
    if not isinstance(op, ast.UAdd):
        return arithmetic.unary(cx, _UNARY[type(op)], operand, span)
    if numeric(operand) is None:
        return Number(expr_of(cx, operand, span))
    return arithmetic.binary(cx, ir.BinaryOp.ADD, operand, Constant(0), span)


def _on_sequences(cx: Context, op: ast.operator, left: Value, right: Value, span: Span) -> Value:
    tuples = [value for value in (left, right) if isinstance(value, Items) and not value.is_list]
    if isinstance(op, ast.Add) and len(tuples) == 2:
        return make_tuple(items_of(cx, left, span) + items_of(cx, right, span), span)
    if isinstance(op, ast.Mult) and len(tuples) == 1:
        return make_tuple(repeat(cx, tuples[0].items, right if tuples[0] is left else left, span), span)
    if isinstance(op, ast.Add | ast.Mult) and not tuples:
        raise error_at(span, "growing a list is not supported on the brick", advice.FIXED_LISTS)
    raise error_at(
        span,
        f"this operator does not work on {describe(left)} and {describe(right)}",
        "work on one item at a time",
    )
