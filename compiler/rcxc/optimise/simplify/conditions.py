"""Simplification of `and`, `or`, `not` and conditional expressions.

A condition matters only as zero or non-zero. A truth value is exactly 0 or 1.
"""

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import OPPOSITE
from rcxc.ir.bounds import FALSE, bounds, contains, join, may_overflow
from rcxc.ir.faults import can_drop
from rcxc.ir.nodes import BinaryOp, Relation, UnaryOp
from rcxc.ir.rewrite import forget_bounds, map_tree
from rcxc.optimise.simplify.comparisons import ONE, ZERO, is_truth_value, same_value, simplify_comparison


def as_condition(expr: ir.Expr) -> ir.Expr:
    """The simplest expression that is 0 exactly when this one is."""
    match expr:
        case ir.Const():
            return expr if expr.value in (0, 1) else ONE
        case ir.Compare():
            is_plain = expr.relation is Relation.NOT_EQUAL and expr.right == ZERO
            return as_condition(expr.left) if is_plain else expr
        case ir.Logical():
            return expr
        case ir.Unary(op=UnaryOp.NEGATE | UnaryOp.ABS) if not may_overflow(expr):
            return as_condition(expr.operand)
        case ir.Select():
            return _select_as_condition(expr)
        case ir.Binary() | ir.Unary() | ir.Scale():
            test = ir.Compare(Relation.NOT_EQUAL, expr, ZERO)
            simpler = simplify_comparison(test)
            return expr if simpler is test else as_condition(simpler)
    return ONE if not contains(bounds(expr), FALSE) and can_drop(expr) else expr


def as_truth_value(condition: ir.Expr) -> ir.Expr:
    if is_truth_value(condition):
        return condition
    return simplify_comparison(ir.Compare(Relation.NOT_EQUAL, condition, ZERO))


def negation(condition: ir.Expr) -> ir.Expr:
    """`not condition`, as a truth value."""
    match condition:
        case ir.Compare() | ir.FloatCompare():
            return type(condition)(OPPOSITE[condition.relation], condition.left, condition.right)
        case ir.Logical():
            return ir.Logical(not condition.is_and, opposite(condition.left), opposite(condition.right))
    return simplify_comparison(ir.Compare(Relation.EQUAL, condition, ZERO))


def opposite(condition: ir.Expr) -> ir.Expr:
    """`not condition`, as a condition."""
    return as_condition(negation(condition))


def both(first: ir.Expr, second: ir.Expr) -> ir.Expr:
    return as_condition(simplify_logical(ir.Logical(True, first, second)))


def either(first: ir.Expr, second: ir.Expr) -> ir.Expr:
    return as_condition(simplify_logical(ir.Logical(False, first, second)))


def simplify_logical(expr: ir.Logical) -> ir.Expr:
    left, right = as_condition(expr.left), as_condition(expr.right)
    neutral = ONE if expr.is_and else ZERO
    if left == neutral:
        return as_truth_value(right)
    if isinstance(left, ir.Const):
        return left
    if right == neutral or same_value(left, right):
        return as_truth_value(left)
    if isinstance(right, ir.Const) and can_drop(left):
        return right
    if shorter := _merged_neighbours(expr.is_and, left, right):
        return shorter
    return expr if left is expr.left and right is expr.right else ir.Logical(expr.is_and, left, right)


def simplify_test(test: ir.Compare) -> ir.Expr:
    """As `simplify_comparison`, and also where the left side is a test or a choice between constants."""
    simpler = simplify_comparison(test)
    if not isinstance(simpler, ir.Compare) or not isinstance(simpler.right, ir.Const):
        return simpler
    left, relation, right = simpler.left, simpler.relation, simpler.right

    def outcome(value: ir.Expr) -> ir.Expr:
        return simplify_test(ir.Compare(relation, value, right))

    if isinstance(left, ir.Select) and is_constant_choice(left):
        return simplify_select(ir.Select(left.condition, outcome(left.then), outcome(left.otherwise)))
    if isinstance(left, ir.Compare | ir.Logical):
        return simplify_select(ir.Select(left, outcome(ONE), outcome(ZERO)))
    if (
        not isinstance(left, ir.Const)
        and is_truth_value(left)
        and (outcome(ZERO), outcome(ONE)) == (ZERO, ONE)
    ):
        return left
    return simpler


def simplify_select(expr: ir.Select) -> ir.Expr:
    condition, then, otherwise = as_condition(expr.condition), expr.then, expr.otherwise
    if isinstance(condition, ir.Const):
        return then if condition.value else otherwise
    if then == otherwise and can_drop(condition):
        return map_tree(then, forget_bounds)
    if (
        is_truth_value(then)
        and is_truth_value(otherwise)
        and (logic := _as_logic(condition, then, otherwise))
    ):
        return as_truth_value(logic)
    if isinstance(condition, ir.Compare) and (magnitude := _as_magnitude(condition, then, otherwise)):
        return magnitude
    if condition is expr.condition:
        return expr
    return ir.Select(condition, then, otherwise)


def _merged_neighbours(is_and: bool, left: ir.Expr, right: ir.Expr) -> ir.Expr | None:
    """Join two neighbouring tests in a chain of `and`s or `or`s, however it is bracketed."""
    if merged := _as_between(is_and, left, right):
        return merged
    if (
        isinstance(right, ir.Logical)
        and right.is_and == is_and
        and (merged := _as_between(is_and, left, right.left))
    ):
        return simplify_logical(ir.Logical(is_and, merged, right.right))
    if (
        isinstance(left, ir.Logical)
        and left.is_and == is_and
        and (merged := _as_between(is_and, left.right, right))
    ):
        return simplify_logical(ir.Logical(is_and, left.left, merged))
    return None


def _as_between(is_and: bool, left: ir.Expr, right: ir.Expr) -> ir.Expr | None:
    """`x == 1 or x == 2 or x == 3` is `1 <= x <= 3`, and the same for its opposite."""
    if (
        (last := _interval(right, is_and)) is None
        or (first := _interval(left, is_and)) is None
        or first[0] != last[0]
    ):
        return None
    (load, one), other = first, last[1]
    if one.low > other.high + 1 or other.low > one.high + 1:
        return None
    low, high = join(one, other)
    tests = (Relation.GREATER_EQUAL, low), (Relation.LESS_EQUAL, high)
    inside = both(
        *(simplify_comparison(ir.Compare(relation, load, ir.Const(end))) for relation, end in tests)
    )
    return negation(inside) if is_and else as_truth_value(inside)


def _interval(test: ir.Expr, is_outside: bool) -> tuple[ir.Load, ir.Bounds] | None:
    """A local, and the values for which the test holds; or, with `is_outside`, for which it fails."""
    match test:
        case ir.Load() if is_outside and not test.var.is_global:
            return test, FALSE
        case ir.Compare(left=ir.Load() as load, right=ir.Const(value=value)) if not load.var.is_global:
            if test.relation is (Relation.NOT_EQUAL if is_outside else Relation.EQUAL):
                return load, ir.Bounds(value, value)
        case ir.Logical(
            left=ir.Compare(left=ir.Load() as load, right=ir.Const(value=low)) as above,
            right=ir.Compare(right=ir.Const(value=high)) as below,
        ) if test.is_and != is_outside and below.left == load and not load.var.is_global and low <= high:
            inside = (Relation.GREATER_EQUAL, Relation.LESS_EQUAL)
            if (above.relation, below.relation) == (
                tuple(map(OPPOSITE.get, inside)) if is_outside else inside
            ):
                return load, ir.Bounds(low, high)
    return None


def is_constant_choice(expr: ir.Expr) -> bool:
    """Whether it is a constant, or only chooses between constants."""
    if isinstance(expr, ir.Select):
        return is_constant_choice(expr.then) and is_constant_choice(expr.otherwise)
    return isinstance(expr, ir.Const)


def _select_as_condition(expr: ir.Select) -> ir.Expr:
    condition, then, otherwise = expr.condition, as_condition(expr.then), as_condition(expr.otherwise)
    if same_value(condition, then):
        then = ONE
    if same_value(condition, otherwise):
        otherwise = ZERO
    if logic := _as_logic(condition, then, otherwise):
        return logic
    return (
        expr if then is expr.then and otherwise is expr.otherwise else ir.Select(condition, then, otherwise)
    )


def _as_logic(condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr | None:
    if then == ONE:
        return either(condition, otherwise)
    if otherwise == ZERO:
        return both(condition, then)
    if then == ZERO:
        return both(opposite(condition), otherwise)
    if otherwise == ONE:
        return either(opposite(condition), then)
    return None


def _as_magnitude(test: ir.Compare, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr | None:
    """`-x if x < 0 else x`, however it is spelt."""
    if test.right != ZERO or test.relation in (Relation.EQUAL, Relation.NOT_EQUAL):
        return None
    is_below = test.relation in (Relation.LESS, Relation.LESS_EQUAL)
    negative, positive = (then, otherwise) if is_below else (otherwise, then)
    match negative:
        case ir.Unary(op=UnaryOp.NEGATE) | ir.Binary(op=BinaryOp.SUBTRACT, left=ir.Const(value=0)):
            operand = negative.operand if isinstance(negative, ir.Unary) else negative.right
            if same_value(test.left, operand) and same_value(test.left, positive):
                return ir.Unary(UnaryOp.ABS, test.left, negative.span, negative.type, negative.overflow)
    return None
