"""Loop-invariant code motion. It runs within range propagation, which knows the ranges at a loop."""

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, may_fault, may_overflow
from rcxc.ir.rewrite import ExprChange, forget_bounds, map_expressions, map_operands, map_statements, map_tree
from rcxc.ir.walk import subexpressions
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.temporaries import TEMPORARY

MAX_HOISTED = 2  # From one loop. Each takes one of the brick's few variables while the loop runs.


def hoist_invariants(loop: ir.Loop, info: RoutineInfo, before_loop: ExprChange) -> ir.Body:
    """Assignments, then the loop. `before_loop` gives an expression the ranges that hold there."""
    changing = info.volatile.union(info.assigned_in((loop,)))
    hoisted: dict[ir.Expr, ir.Assign] = {}

    def is_invariant(expr: ir.Expr) -> bool:
        return all(
            part.var not in changing
            if isinstance(part, ir.Load)
            else isinstance(part, ir.Const | ir.Binary | ir.Unary)
            for part in subexpressions(expr)
        )

    def visit(expr: ir.Expr) -> ir.Expr:
        if isinstance(expr, ir.Binary | ir.Unary) and is_invariant(expr):
            if expr not in hoisted and len(hoisted) < MAX_HOISTED:
                # The loop might never have evaluated it, so it must be unable to fail.
                value = before_loop(map_tree(expr, forget_bounds))
                if not any(may_fault(part) or may_overflow(part) for part in subexpressions(value)):
                    hoisted[expr] = ir.Assign(ir.Var(TEMPORARY, expr.span), value, expr.span)
            if expr in hoisted:
                return ir.Load(hoisted[expr].var, bounds(expr))
        return map_operands(expr, visit)

    changed = map_statements((loop,), lambda stmt: map_expressions(stmt, visit))
    return *hoisted.values(), *changed
