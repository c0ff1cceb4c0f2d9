"""Linear recurrences: a variable's new value as a multiple of its old one, plus a range.

Intervals alone forget that both loads in `level + (raw - level) // 4` are one value.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import LONGEST_SHIFT
from rcxc.ir.nodes import BinaryOp, Bounds, Overflow, UnaryOp

Rational = Fraction | int
RangeOf = Callable[[ir.Expr], Bounds]


class Recurrence(NamedTuple):
    """`factor * old + rest`, where the rest is from `low` to `high`."""

    factor: Rational
    low: Rational
    high: Rational

    def after(self, old: Bounds) -> Bounds:
        least, most = sorted(self.factor * end for end in old)
        return Bounds(ceil(least + self.low), floor(most + self.high))

    def resting_range(self) -> Bounds | None:
        """For a running average: a range that the variable, once in it, never leaves."""
        if not 0 <= self.factor < 1:
            return None
        leak = Fraction(1 - self.factor)
        return Bounds(ceil((self.low + 1) / leak) - 1, ceil(self.high / leak))

    def plus(self, other: "Recurrence") -> "Recurrence":
        return Recurrence(self.factor + other.factor, self.low + other.low, self.high + other.high)

    def times(self, scale: Rational) -> "Recurrence":
        return Recurrence(self.factor * scale, *sorted((self.low * scale, self.high * scale)))

    def floor_divided(self, divisor: int) -> "Recurrence":
        return self.times(Fraction(1, divisor)).plus(Recurrence(0, Fraction(1, abs(divisor)) - 1, 0))


def recurrence(expr: ir.Expr, var: ir.Var, range_of: RangeOf) -> Recurrence | None:
    """None if the variable has no linear part in the expression."""
    match expr:
        case ir.Load():
            return Recurrence(1, 0, 0) if expr.var is var else None
        case ir.Binary(overflow=Overflow.WRAPS) | ir.Unary(overflow=Overflow.WRAPS):
            return None
        case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT):
            left, right = recurrence(expr.left, var, range_of), recurrence(expr.right, var, range_of)
            if left is None and right is None:
                return None
            left = left or Recurrence(0, *range_of(expr.left))
            right = right or Recurrence(0, *range_of(expr.right))
            return left.plus(right if expr.op is BinaryOp.ADD else right.times(-1))
        case ir.Binary(op, operand, ir.Const(constant)):
            return _with_constant(recurrence(operand, var, range_of), op, constant)
        case ir.Scale(op, operand, factor, constant):
            inner = recurrence(operand, var, range_of)
            return _with_constant(inner and inner.times(factor), op, constant)
        case ir.Unary(UnaryOp.NEGATE, operand):
            return _with_constant(recurrence(operand, var, range_of), BinaryOp.MULTIPLY, -1)
    return None


def _with_constant(inner: Recurrence | None, op: BinaryOp, constant: int) -> Recurrence | None:
    if inner is None:
        return None
    match op:
        case BinaryOp.MULTIPLY:
            return inner.times(constant)
        case BinaryOp.FLOOR_DIVIDE if constant:
            return inner.floor_divided(constant)
        case BinaryOp.SHIFT_LEFT if 0 <= constant <= LONGEST_SHIFT:
            return inner.times(1 << constant)
        case BinaryOp.SHIFT_RIGHT if 0 <= constant <= LONGEST_SHIFT:
            return inner.floor_divided(1 << constant)
    return None
