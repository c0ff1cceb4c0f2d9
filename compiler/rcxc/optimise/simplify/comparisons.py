"""Simplification of comparisons. For a monotonic `f`, `f(x) < constant` becomes a test of `x`."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import BINARY, LONGEST_SHIFT, MIRRORED, RELATIONS, UNARY
from rcxc.ir.bounds import TRUTH, bounds, compare_bounds, contains, may_overflow
from rcxc.ir.faults import can_drop
from rcxc.ir.nodes import BinaryOp, Relation, UnaryOp
from rcxc.ir.walk import subexpressions

ZERO = ir.Const(0)
ONE = ir.Const(1)
MAX_CHAIN = 10

Step = Callable[[int], int]


def same_value(first: ir.Expr, second: ir.Expr) -> bool:
    """Whether one evaluation can replace both. A shared global qualifies: no write need come between."""
    return first == second and not any(
        isinstance(part, ir.Read | ir.Elapsed) for part in subexpressions(first)
    )


def is_truth_value(expr: ir.Expr) -> bool:
    return contains(TRUTH, bounds(expr))


def simplify_comparison(test: ir.Compare) -> ir.Expr:
    relation, left, right = test.relation, test.left, test.right
    if isinstance(left, ir.Const) and not isinstance(right, ir.Const):
        return simplify_comparison(ir.Compare(MIRRORED[relation], right, left))
    if isinstance(right, ir.Const) and (inner := _on_inner_value(relation, left, right.value)) is not None:
        return simplify_comparison(inner) if isinstance(inner, ir.Compare) else inner
    outcome = compare_bounds(relation, bounds(left), bounds(right))
    if outcome != TRUTH and can_drop(test):
        return ir.Const(outcome.low)
    if same_value(left, right) and can_drop(left):
        return ir.Const(int(RELATIONS[relation](0, 0)))
    if (
        right == ZERO
        and isinstance(left, ir.Binary)
        and left.op is BinaryOp.SUBTRACT
        and not may_overflow(left)
    ):
        return simplify_comparison(ir.Compare(relation, left.left, left.right))
    return test


def monotonic_step(expr: ir.Expr) -> tuple[ir.Expr, Step] | None:
    """If the expression is a monotonic function of one operand: that operand and the function."""
    if may_overflow(expr):
        return None
    match expr:
        case ir.Unary(op=UnaryOp.NEGATE | UnaryOp.INVERT):
            return expr.operand, UNARY[expr.op]
        case ir.Binary(right=ir.Const(value=constant)) if _is_monotonic(expr.op, constant):
            compute = BINARY[expr.op]
            return expr.left, lambda value: compute(value, constant)
        case ir.Scale(op, value, factor, constant) if _is_monotonic(op, constant):
            return value, lambda argument: BINARY[op](argument * factor, constant)
        case ir.Binary(left=ir.Const(value=constant)) if expr.op is BinaryOp.SUBTRACT or (
            expr.op is BinaryOp.FLOOR_DIVIDE and bounds(expr.right).low > 0
        ):
            compute = BINARY[expr.op]
            return expr.right, lambda value: compute(constant, value)
    return None


def _is_monotonic(op: BinaryOp, constant: int) -> bool:
    if op is BinaryOp.FLOOR_DIVIDE:
        return constant != 0
    if op is BinaryOp.SHIFT_LEFT or op is BinaryOp.SHIFT_RIGHT:
        return 0 <= constant <= LONGEST_SHIFT
    return op in (BinaryOp.ADD, BinaryOp.SUBTRACT, BinaryOp.MULTIPLY, BinaryOp.MIN, BinaryOp.MAX)


def _on_inner_value(relation: Relation, left: ir.Expr, constant: int) -> ir.Expr | None:
    """The same test on the innermost operand for which it is still a single comparison."""
    steps: list[Step] = []
    found: ir.Expr | None = None
    while len(steps) < MAX_CHAIN and (peeled := monotonic_step(left)) is not None:
        left, step = peeled
        steps.insert(0, step)
        if (test := _solve(left, steps, relation, constant)) is None:
            break
        found = test
    return found


def _solve(value: ir.Expr, steps: list[Step], relation: Relation, constant: int) -> ir.Expr | None:
    def function(argument: int) -> int:
        for step in steps:
            argument = step(argument)
        return argument

    low, high = bounds(value)
    sign = 1 if function(low) <= function(high) else -1
    arguments = range(low, high + 1)
    # The function equals the constant from `first` up to `end`, which is not included.
    first = low + bisect_left(arguments, sign * constant, key=lambda argument: sign * function(argument))
    end = low + bisect_right(arguments, sign * constant, key=lambda argument: sign * function(argument))
    relation = relation if sign > 0 else MIRRORED[relation]
    start, stop, is_inside = {
        Relation.EQUAL: (first, end, True),
        Relation.NOT_EQUAL: (first, end, False),
        Relation.LESS: (low, first, True),
        Relation.LESS_EQUAL: (low, end, True),
        Relation.GREATER: (low, end, False),
        Relation.GREATER_EQUAL: (low, first, False),
    }[relation]
    if start == stop or (start == low and stop > high):
        return ir.Const(int(is_inside == (start != stop))) if can_drop(value) else None
    if stop == start + 1 and relation in (Relation.EQUAL, Relation.NOT_EQUAL):
        return ir.Compare(relation, value, ir.Const(start))
    if start != low and stop <= high:
        return None
    edge, is_below = (stop, is_inside) if start == low else (start, not is_inside)
    if edge == 1:  # A test against 0 is the cheapest.
        return ir.Compare(Relation.LESS_EQUAL if is_below else Relation.GREATER, value, ZERO)
    return ir.Compare(Relation.LESS if is_below else Relation.GREATER_EQUAL, value, ir.Const(edge))
