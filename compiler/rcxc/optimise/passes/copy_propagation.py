"""Constant and copy propagation within a routine. Assignments that change nothing are dropped."""

from dataclasses import dataclass

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import map_expressions, map_operands
from rcxc.optimise.analysis.dataflow import ForwardDataflow, TestResult
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.temporaries import is_temporary
from rcxc.optimise.simplify.algebra import simplify
from rcxc.optimise.simplify.conditions import as_condition


@dataclass(eq=False, slots=True)
class _Value:
    """A value number. Loads of any variable with this value go to `home`, while that still holds it."""

    home: ir.Var


_Fact = _Value | ir.Const | ir.FloatConst


def propagate_copies(body: ir.Body, info: RoutineInfo, is_fragment: bool = False) -> ir.Body:
    return _CopyPropagation(info, is_fragment).body(body)


class _CopyPropagation(ForwardDataflow[_Fact]):
    def join(self, first: _Fact, second: _Fact) -> _Fact | None:
        return first if first == second else None

    def enter_loop(self, loop: ir.Loop) -> None:
        for var in self.info.assigned_in((loop,)):
            self.note(var, None)

    def test(self, condition: ir.Expr) -> TestResult[_Fact]:
        return as_condition(self._expression(condition)), {}, {}

    def transfer(self, stmt: ir.Stmt) -> ir.Stmt | None:
        stmt = map_expressions(stmt, self._expression)
        if isinstance(stmt, ir.Assign):
            fact = self._copied(stmt)
            if fact is not None and fact == self._known(stmt.var):
                return None
            self.note(stmt.var, fact)
        elif isinstance(stmt, ir.Call):
            for var in self.info.written_by(stmt):
                self.note(var, None)
        return stmt

    def _known(self, var: ir.Var) -> _Fact | None:
        return None if var in self.volatile else self.facts.get(var)

    def _copied(self, stmt: ir.Assign) -> _Fact | None:
        if isinstance(stmt.value, ir.Const | ir.FloatConst):
            return stmt.value
        if not isinstance(stmt.value, ir.Load) or (source := stmt.value.var) in self.volatile:
            return None
        fact = self.facts.get(source) or _Value(source)
        self.note(source, fact)
        # Prefer a global or a user's variable as the home, so that the temporary becomes dead.
        is_better = stmt.var.is_global or (is_temporary(source) and not is_temporary(stmt.var))
        if isinstance(fact, _Value) and is_better and not source.is_global and stmt.var not in self.volatile:
            fact.home = stmt.var
        return fact

    def _expression(self, expr: ir.Expr) -> ir.Expr:
        if not isinstance(expr, ir.Load):
            changed = map_operands(expr, self._expression)
            return expr if changed is expr else simplify(changed)
        fact = self._known(expr.var)
        if isinstance(fact, ir.Const | ir.FloatConst):
            return fact
        if fact is None or fact.home is expr.var:
            return expr
        if self._known(fact.home) is fact:
            return ir.Load(fact.home, expr.bounds)
        fact.home = expr.var
        return expr
