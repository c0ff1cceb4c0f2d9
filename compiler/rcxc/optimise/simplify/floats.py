"""Constant folding of floats. No algebra applies to them, since each operation rounds."""

import math

from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir


def fold_float(expr: ir.Expr) -> ir.Expr:
    """An operation that fails stays, to stop the program."""
    match expr:
        case ir.FloatBinary(op, ir.FloatConst(left), ir.FloatConst(right)):
            if isinstance(result := arithmetic.float_binary(op, left, right), float):
                return ir.FloatConst(result)
        case ir.FloatUnary(unary, ir.FloatConst(value)):
            return ir.FloatConst(arithmetic.FLOAT_UNARY[unary](value))
        case ir.FloatCompare(relation, ir.FloatConst(left), ir.FloatConst(right)):
            order = (left > right) - (left < right)
            return ir.Const(int(arithmetic.RELATIONS[relation](order, 0)))
        case ir.SignBit(ir.FloatConst(value)):
            return ir.Const(int(math.copysign(1, value) < 0))
        case ir.ToFloat(ir.Const(whole)):
            return ir.FloatConst(arithmetic.single(whole))
        case ir.ToInt(ir.FloatConst(value)):
            if isinstance(truncated := arithmetic.to_int(value, expr.type), int):
                return ir.Const(truncated)
    return expr
