"""What a pass over one routine knows of the rest: volatile globals and the side effects of calls."""

from rcxc.ir import nodes as ir
from rcxc.ir.walk import statements, subexpressions
from rcxc.optimise.analysis.sharing import Sharing
from rcxc.optimise.costs import Costs


class RoutineInfo:
    def __init__(self, routine: ir.Routine, sharing: Sharing, costs: Costs, int_type: ir.Type) -> None:
        self.routine = routine
        self.costs = costs
        self.int_type = int_type
        self.volatile = sharing.volatile(routine)
        self.is_main = routine is sharing.main
        self._access = sharing.access

    @property
    def parameters(self) -> tuple[ir.Var, ...]:
        return self.routine.parameters if isinstance(self.routine, ir.Function) else ()

    def is_volatile(self, expr: ir.Expr) -> bool:
        """Whether the value can depend on the moment at which it is evaluated."""
        for part in subexpressions(expr):
            if isinstance(part, ir.Load):
                if part.var in self.volatile:
                    return True
            elif isinstance(part, ir.Read | ir.Elapsed) or (
                isinstance(part, ir.Element) and part.sequence in self.volatile
            ):
                return True
        return False

    def written_by(self, call: ir.Call) -> list[ir.Var]:
        return [
            *(var for var in self._access[call.function].writes if isinstance(var, ir.Var)),
            *call.results,
        ]

    def assigned_in(self, body: ir.Body) -> list[ir.Var]:
        found: dict[ir.Var, None] = {}
        for stmt in statements(body):
            if isinstance(stmt, ir.Assign):
                found[stmt.var] = None
            elif isinstance(stmt, ir.Call):
                found.update(dict.fromkeys(self.written_by(stmt)))
        return list(found)

    def starts_a_task(self, stmt: ir.Stmt) -> bool:
        return any(
            isinstance(inner, ir.Start)
            or (isinstance(inner, ir.Call) and self._access[inner.function].starts)
            for inner in statements((stmt,))
        )
