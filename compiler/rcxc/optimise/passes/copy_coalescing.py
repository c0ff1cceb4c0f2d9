"""Copy coalescing: a local and its copy become one variable if their live ranges do not interfere."""

from collections import defaultdict

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import map_statements, rename
from rcxc.ir.walk import statements
from rcxc.optimise.analysis.liveness import Later, Liveness
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.temporaries import is_temporary


def coalesce_copies(body: ir.Body, info: RoutineInfo) -> ir.Body:
    copies = [pair for stmt in statements(body) if (pair := _local_copy(stmt))]
    if not copies:
        return body
    interference = _Interference()
    at_entry = interference.rewrite(body)[1]
    interference.assign_together(info.parameters, at_entry)
    merged: dict[ir.Var, ir.Var] = {}
    members = {var: interference.bit(var) for pair in copies for var in pair}

    def find(var: ir.Var) -> ir.Var:
        while var in merged:
            var = merged[var]
        return var

    for target, source in copies:
        kept, lost = find(target), find(source)
        if kept is lost or interference.of[kept] & members[lost] or interference.of[lost] & members[kept]:
            continue
        if lost in info.parameters or (is_temporary(kept) and kept not in info.parameters):
            kept, lost = lost, kept
        merged[lost] = kept
        members[kept] |= members[lost]
        interference.of[kept] |= interference.of[lost]
    if not merged:
        return body
    return map_statements(
        rename(body, find), lambda stmt: () if (pair := _local_copy(stmt)) and pair[0] is pair[1] else stmt
    )


def _local_copy(stmt: ir.Stmt) -> tuple[ir.Var, ir.Var] | None:
    match stmt:
        case ir.Assign(value=ir.Load(var=source)) if not source.is_global and not stmt.var.is_global:
            return stmt.var, source
    return None


class _Interference(Liveness):
    """The interference graph: for each variable, those that are live where it is assigned."""

    def __init__(self) -> None:
        super().__init__()
        self.of: defaultdict[ir.Var, int] = defaultdict(int)

    def assign_together(self, variables: tuple[ir.Var, ...], live: int) -> None:
        for var in variables:
            live |= self.bit(var)
        for var in variables:
            self.of[var] |= live

    def visit(self, stmt: ir.Stmt, live: int, later: list[Later]) -> ir.Stmt | None:
        if isinstance(stmt, ir.Assign):
            self.of[stmt.var] |= live & ~self.uses(stmt.value) if isinstance(stmt.value, ir.Load) else live
        elif isinstance(stmt, ir.Call):
            self.assign_together(stmt.results, live)
        return super().visit(stmt, live, later)
