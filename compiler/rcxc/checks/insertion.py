"""Fixes what each operation checks, before the optimiser runs.

Arithmetic comes from the front end as checked. Here it gets the width of the target's `int`, and the forms
whose result is right however large the steps on the way lose the checks on those steps.
"""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import may_overflow
from rcxc.ir.nodes import BinaryOp, FloatOp, Overflow, Type, UnaryOp
from rcxc.ir.rewrite import map_all_expressions, map_operands
from rcxc.ir.walk import routines, storage_in

# The low bits of their results depend only on the low bits of their operands.
_MODULAR = {
    BinaryOp.ADD, BinaryOp.SUBTRACT, BinaryOp.MULTIPLY, BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR,
    UnaryOp.NEGATE, UnaryOp.INVERT,
}  # fmt: skip
_CARRIES_INFINITY = (FloatOp.ADD, FloatOp.SUBTRACT, FloatOp.MULTIPLY, FloatOp.DIVIDE)


def insert_checks(program: ir.Program) -> None:
    int_type = program.capabilities.int_type

    def checked(expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Binary():
                return _exact(replace(expr, type=int_type))
            case ir.Unary() | ir.ToInt() | ir.Elapsed():
                return replace(expr, type=int_type)
            case ir.Element(ir.LookupTable() as table) if table.type is not Type.FLOAT:
                return replace(expr, sequence=replace(table, type=int_type))
            case ir.FloatBinary() if expr.op in _CARRIES_INFINITY:
                return _with_one_float_check(expr)
        return expr

    for routine in routines(program):
        for storage in storage_in(routine):
            if not isinstance(storage, ir.Watch) and storage.type is not Type.FLOAT:
                storage.type = int_type
        routine.body = map_all_expressions(routine.body, checked)


def _exact(expr: ir.Binary) -> ir.Expr:
    match expr:
        case ir.Binary(BinaryOp.AND, _, ir.Const(mask)) | ir.Binary(BinaryOp.AND, ir.Const(mask)) if (
            mask >= 0
        ):
            return map_operands(expr, _wrapping)
        case ir.Binary(BinaryOp.MODULO, _, ir.Const(divisor)) if divisor.bit_count() == 1:
            return map_operands(expr, _wrapping)
        case ir.Binary(op, ir.Binary(BinaryOp.MULTIPLY) as product, ir.Const(divisor)) if (
            expr.type is Type.INT16 and _can_scale(op, divisor) and may_overflow(product)
        ):
            for value, factor in ((product.left, product.right), (product.right, product.left)):
                if isinstance(factor, ir.Const):
                    return ir.Scale(op, value, factor.value, divisor, expr.span, expr.type)
    return expr


def _can_scale(op: BinaryOp, constant: int) -> bool:
    if op is BinaryOp.SHIFT_RIGHT:
        return constant >= 0
    return op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO) and constant != 0


def _wrapping(expr: ir.Expr) -> ir.Expr:
    """For an expression of which only the low bits are used."""
    match expr:
        case ir.Binary(BinaryOp.SHIFT_LEFT):
            return replace(expr, left=_wrapping(expr.left), overflow=Overflow.WRAPS)
        case ir.Binary() | ir.Unary() if expr.op in _MODULAR and expr.overflow is not Overflow.WRAPS:
            return map_operands(replace(expr, overflow=Overflow.WRAPS), _wrapping)
    return expr


def _with_one_float_check(expr: ir.FloatBinary) -> ir.FloatBinary:
    """An infinite operand gives a result that is not finite either, unless it is a divisor."""

    def covered(operand: ir.Expr) -> ir.Expr:
        if isinstance(operand, ir.FloatBinary) and operand.span[:2] == expr.span[:2]:
            return replace(operand, is_checked=False)
        return operand

    right = expr.right if expr.op is FloatOp.DIVIDE else covered(expr.right)
    return replace(expr, left=covered(expr.left), right=right)
