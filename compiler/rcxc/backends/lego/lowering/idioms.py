"""Expressions that the brick can work out in fewer instructions than their operators would take."""

from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import fits
from rcxc.ir.bounds import FALSE, WORD_BITS, bounds, may_overflow
from rcxc.ir.nodes import INT_MAX, INT_MIN, BinaryOp, Bounds, Relation, UnaryOp
from rcxc.ir.walk import operands
from rcxc.optimise.simplify.algebra import substitute
from rcxc.optimise.simplify.comparisons import ONE, ZERO
from rcxc.optimise.simplify.conditions import is_constant_choice

SIGNS = {-1: Bounds(INT_MIN, -1), 0: FALSE, 1: Bounds(1, INT_MAX)}


class Range(NamedTuple):
    """A test of whether a number lies between two constants, both included; or of whether it does not."""

    number: ir.Expr
    low: int
    high: int
    is_inside: bool


class SaturatingStep(NamedTuple):
    start: ir.Expr
    op: BinaryOp
    is_full: Relation
    limit: int


def as_range(compare: ir.Compare) -> Range | None:
    """`x // 64 == 1` and `abs(x - 500) < 40` are two tests each, and no arithmetic."""
    found, relation = None, compare.relation
    is_equality = relation in (Relation.EQUAL, Relation.NOT_EQUAL)
    match compare.left, compare.right:
        case ir.Binary(op, number, ir.Const(amount)), ir.Const(quotient) if is_equality and amount > 0:
            unit = {BinaryOp.FLOOR_DIVIDE: amount, BinaryOp.SHIFT_RIGHT: 1 << min(amount, WORD_BITS)}.get(op)
            if unit and isinstance(number, ir.Load) and not number.var.is_global:
                found = Range(number, quotient * unit, quotient * unit + unit - 1, relation is Relation.EQUAL)
        case (
            ir.Unary(
                UnaryOp.ABS, ir.Binary(BinaryOp.SUBTRACT, number, ir.Const(middle)) as offset
            ) as distance,
            ir.Const(limit),
        ) if not (is_equality or may_overflow(offset) or may_overflow(distance)):
            reach = limit - (relation in (Relation.LESS, Relation.GREATER_EQUAL))
            found = Range(
                number, middle - reach, middle + reach, relation in (Relation.LESS, Relation.LESS_EQUAL)
            )
    return found if found and fits(found.low) and fits(found.high) else None


def as_choice(op: BinaryOp, operand: ir.Expr) -> ir.Select | None:
    """In `x + (3 if c else -1)` and `x + (a < b)`, each path can apply its own constant."""
    if isinstance(operand, ir.Compare | ir.Logical) and op is not BinaryOp.AND:
        return ir.Select(operand, ONE, ZERO)
    if isinstance(operand, ir.Select) and is_constant_choice(operand) and not sign_of(operand):
        return operand
    return None


def as_saturating_step(expr: ir.Binary) -> SaturatingStep | None:
    """`min(count + 1, 5)`, where the count is never above 5, needs only `if count < 5: count += 1`."""
    match expr:
        case ir.Binary(BinaryOp.MIN, ir.Binary(BinaryOp.ADD, start, ir.Const(1)), ir.Const(limit)):
            if bounds(start).high <= limit < INT_MAX:
                return SaturatingStep(start, BinaryOp.ADD, Relation.GREATER_EQUAL, limit)
        case ir.Binary(BinaryOp.MAX, ir.Binary(BinaryOp.SUBTRACT, start, ir.Const(1)), ir.Const(limit)):
            if bounds(start).low >= limit > INT_MIN:
                return SaturatingStep(start, BinaryOp.SUBTRACT, Relation.LESS_EQUAL, limit)
    return None


def sign_of(expr: ir.Expr) -> ir.Load | None:
    """The local whose sign this is, however that is spelt: `(x > 0) - (x < 0)`, say."""
    match operands(expr)[0]:
        case ir.Compare(_, ir.Load(var) as number, ir.Const(0)) if not var.is_global:
            outcomes = (substitute(expr, var, ir.Load(var, values)) for values in SIGNS.values())
            if all(outcome == ir.Const(sign) for sign, outcome in zip(SIGNS, outcomes, strict=True)):
                return number
    return None
