"""Simplification of one `If` whose arms are already simple: merging of nested tests and equal tails."""

from rcxc.ir import nodes as ir
from rcxc.ir.control_flow import falls_through
from rcxc.ir.faults import can_drop
from rcxc.ir.rewrite import with_branches
from rcxc.ir.walk import subexpressions
from rcxc.optimise.analysis.equivalence import same_code, same_statement, without_ranges
from rcxc.optimise.analysis.sharing import direct_access
from rcxc.optimise.simplify.comparisons import ONE, ZERO, is_truth_value
from rcxc.optimise.simplify.conditions import as_condition, both, either, opposite, simplify_select


def simplify_branch(stmt: ir.If, condition: ir.Expr, then: ir.Body, otherwise: ir.Body) -> ir.Body:
    """The statements that replace `stmt`, given its new condition and arms."""
    condition = as_condition(condition)
    if isinstance(condition, ir.Const):
        return then if condition.value else otherwise
    if not then and not otherwise:
        return () if can_drop(condition) else (with_branches(stmt, condition, then, otherwise),)
    if not then or (len(otherwise) == 1 and isinstance(otherwise[0], ir.Break) and falls_through(then)):
        return simplify_branch(stmt, opposite(condition), otherwise, then)
    if shared := _common_tail(then, otherwise):
        return simplify_branch(stmt, condition, then[:-shared], otherwise[:-shared]) + without_ranges(
            then[-shared:]
        )
    if joined := _joined_tests(condition, then, otherwise):
        return simplify_branch(stmt, *joined)
    match then, otherwise:
        case (ir.Assign() as first,), (ir.Assign() as second,) if first.var is second.var:
            value = simplify_select(ir.Select(condition, first.value, second.value))
            if not isinstance(value, ir.Select) and not first.var.is_global:
                return (ir.Assign(first.var, value, stmt.span),)
    if otherwise and not falls_through(then):
        return with_branches(stmt, condition, then, ()), *otherwise
    return (with_branches(stmt, condition, then, otherwise),)


def join_neighbours(first: ir.Stmt, second: ir.If) -> ir.Stmt | None:
    """Merge a statement with the `If` after it, if that is possible."""
    if isinstance(first, ir.If) and first.condition == second.condition and _keeps_its_condition(first):
        then, otherwise = _followed(first.then, second.then), _followed(first.otherwise, second.otherwise)
        return ir.If(first.condition, then, otherwise, first.span)
    if second.otherwise:
        return None
    match first, second.then:
        case ir.If(otherwise=()), _ if not falls_through(first.then) and same_code(first.then, second.then):
            return ir.If(
                either(first.condition, second.condition), without_ranges(first.then), (), first.span
            )
        case ir.Assign(), (ir.Assign() as change,) if change.var is first.var and not first.var.is_global:
            value = _overridden(first, second.condition, change.value)
            if value is not None and not _reads(change.value, first.var):
                return ir.Assign(first.var, value, first.span)
    return None


def _keeps_its_condition(stmt: ir.If) -> bool:
    tested = set()
    for part in subexpressions(stmt.condition):
        if isinstance(part, ir.Read | ir.Elapsed | ir.Element):
            return False
        if isinstance(part, ir.Load):
            tested.add(part.var)
    is_local = not any(var.is_global for var in tested)
    return is_local and tested.isdisjoint(direct_access(stmt.then + stmt.otherwise).writes)


def _followed(first: ir.Body, second: ir.Body) -> ir.Body:
    return first + second if falls_through(first) else first


def _overridden(first: ir.Assign, condition: ir.Expr, value: ir.Expr) -> ir.Expr | None:
    """`x = a; if condition: x = value` as `and` or `or`, if it is one."""
    held = ir.Load(first.var)
    if condition == held:
        return simplify_select(ir.Select(first.value, value, ZERO))
    if condition == ir.Compare(ir.Relation.EQUAL, held, ZERO) and is_truth_value(first.value):
        return simplify_select(ir.Select(first.value, ONE, value))
    if isinstance(first.value, ir.Const) and not _reads(condition, first.var):
        choice = simplify_select(ir.Select(condition, value, first.value))
        return None if isinstance(choice, ir.Select) else choice
    return None


def _reads(expr: ir.Expr, var: ir.Var) -> bool:
    return any(isinstance(part, ir.Load) and part.var is var for part in subexpressions(expr))


def _common_tail(first: ir.Body, second: ir.Body) -> int:
    count = 0
    while count < min(len(first), len(second)) and same_statement(first[-1 - count], second[-1 - count]):
        count += 1
    return count


def _joined_tests(
    condition: ir.Expr, then: ir.Body, otherwise: ir.Body
) -> tuple[ir.Expr, ir.Body, ir.Body] | None:
    """Join the tests with `and` or `or`, where one arm is a lone `If` that repeats the other arm."""
    if len(then) == 1 and isinstance(inner := then[0], ir.If):
        if same_code(inner.otherwise, otherwise):
            return both(condition, inner.condition), inner.then, without_ranges(otherwise)
        if same_code(inner.then, otherwise):
            return both(condition, opposite(inner.condition)), inner.otherwise, without_ranges(otherwise)
    if len(otherwise) == 1 and isinstance(inner := otherwise[0], ir.If):
        if same_code(inner.then, then):
            return either(condition, inner.condition), without_ranges(then), inner.otherwise
        if same_code(inner.otherwise, then):
            return either(condition, opposite(inner.condition)), without_ranges(then), inner.then
    return None
