"""Code sinking: move an assignment past the last use of the old value, which then needs no copy.

In `old = state; state = 1; if old == 0: ...`, the test moves before the change, and `old` can go.
"""

from collections import defaultdict

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import map_bodies, same_or_new
from rcxc.ir.walk import loads_in, parts_of, statements
from rcxc.optimise.analysis.routine_info import RoutineInfo


def sink_assignments(body: ir.Body, info: RoutineInfo) -> ir.Body:
    made_from: defaultdict[ir.Var, set[ir.Var]] = defaultdict(set)  # The locals computed from each.

    def can_pass(overwrite: ir.Assign, stmt: ir.Stmt) -> bool:
        parts = parts_of(stmt)
        if not any(isinstance(part, ir.Load) and part.var in made_from[overwrite.var] for part in parts):
            return False
        needed = {overwrite.var, *loads_in((overwrite,))}
        if isinstance(stmt, ir.Assign) and not needed.isdisjoint(loads_in((stmt,))):
            return False  # Its result could have reused the slot of the variable that it reads.
        return (
            not any(isinstance(inner, ir.Break | ir.Continue | ir.Loop) for inner in statements((stmt,)))
            and overwrite.var not in loads_in((stmt,))
            and needed.isdisjoint(info.assigned_in((stmt,)))
        )

    def visit(part: ir.Body) -> ir.Body:
        result: list[ir.Stmt] = []
        for stmt in part:
            place = len(result)
            stmt = map_bodies(stmt, visit)
            if result and (last := _plain_overwrite(result[-1])) and can_pass(last, stmt):
                place -= 1
            result.insert(place, stmt)
            if isinstance(stmt, ir.Assign) and not stmt.var.is_global:
                for var in loads_in((stmt,)):
                    if var is not stmt.var:
                        made_from[var].add(stmt.var)
        return same_or_new(part, result)

    return visit(body)


def _plain_overwrite(stmt: ir.Stmt) -> ir.Assign | None:
    match stmt:
        case ir.Assign(ir.Var(is_global=False), ir.Const() | ir.Load(ir.Var(is_global=False))):
            return stmt
    return None
