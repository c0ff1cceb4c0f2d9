"""Expressions that the brick can work out in fewer instructions than their operators would take."""

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import FALSE
from rcxc.ir.nodes import INT_MAX, INT_MIN, BinaryOp, Bounds
from rcxc.ir.walk import operands
from rcxc.optimise.simplify.algebra import substitute
from rcxc.optimise.simplify.comparisons import ONE, ZERO
from rcxc.optimise.simplify.conditions import is_constant_choice

SIGNS = {-1: Bounds(INT_MIN, -1), 0: FALSE, 1: Bounds(1, INT_MAX)}


def as_choice(op: BinaryOp, operand: ir.Expr) -> ir.Select | None:
    """In `x + (3 if c else -1)` and `x + (a < b)`, each path can apply its own constant."""
    if isinstance(operand, ir.Compare | ir.Logical) and op is not BinaryOp.AND:
        return ir.Select(operand, ONE, ZERO)
    if isinstance(operand, ir.Select) and is_constant_choice(operand) and not sign_of(operand):
        return operand
    return None


def sign_of(expr: ir.Expr) -> ir.Load | None:
    """The local whose sign this is, however that is spelt: `(x > 0) - (x < 0)`, say."""
    match operands(expr)[0]:
        case ir.Compare(_, ir.Load(var) as number, ir.Const(0)) if not var.is_global:
            outcomes = (substitute(expr, var, ir.Load(var, values)) for values in SIGNS.values())
            if all(outcome == ir.Const(sign) for sign, outcome in zip(SIGNS, outcomes, strict=True)):
                return number
    return None
