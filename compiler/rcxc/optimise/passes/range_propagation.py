"""Value range propagation: record the range of every load, remove the checks that it proves, and simplify."""

from collections.abc import Hashable
from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, may_overflow, meet
from rcxc.ir.faults import can_drop
from rcxc.ir.rewrite import map_expressions, map_operands
from rcxc.optimise.analysis.dataflow import TestResult
from rcxc.optimise.analysis.range_solver import RangeSolver
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.value_ranges import Outcome, RangeAnalysis
from rcxc.optimise.analysis.widening import Summaries
from rcxc.optimise.manager import PassManager
from rcxc.optimise.simplify.algebra import plain_index, simplify
from rcxc.optimise.simplify.comparisons import ONE, ZERO
from rcxc.optimise.simplify.conditions import as_condition

PROVED = ir.Overflow.PROVED


def propagate_ranges(manager: PassManager) -> None:
    solver = RangeSolver(manager.infos, manager.program.capabilities.int_type)
    solver.solve()
    for routine, info in manager.infos.items():
        if routine in solver.contributions:
            routine.body = _Rewriter(info, solver.summaries, solver.loops).body(routine.body)


def fold_fragment(fragment: ir.Body, info: RoutineInfo) -> ir.Body:
    """Simplify part of a routine from its own tests and assignments, and the ranges already recorded."""
    return _FragmentRewriter(info).body(fragment)


class _Rewriter(RangeAnalysis):
    def contribute(self, key: Hashable, values: ir.Bounds) -> None:
        """The summaries are final."""

    def transfer(self, stmt: ir.Stmt) -> ir.Stmt | None:
        stmt = map_expressions(stmt, self._expression)
        match stmt:
            case ir.Store() if (index := plain_index(stmt.array, stmt.index)) is not stmt.index:
                stmt = ir.Store(stmt.array, index, stmt.value, stmt.span)
            case ir.Wait() if bounds(stmt.milliseconds).high <= 0 and can_drop(stmt.milliseconds):
                return None
        return super().transfer(stmt)

    def test(self, condition: ir.Expr) -> TestResult[ir.Bounds]:
        condition = as_condition(self._expression(condition))
        if_true, if_false = self.outcomes(condition)
        if (
            (if_true is None or if_false is None)
            and not isinstance(condition, ir.Const)
            and can_drop(condition)
        ):
            condition = ZERO if if_true is None else ONE
        return condition, if_true, if_false

    def _expression(self, expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Const():
                return expr
            case ir.Load():
                values = self.range_of(expr)
                if values.low == values.high:
                    return ir.Const(values.low)
                return expr if values == expr.bounds else ir.Load(expr.var, values)
            case ir.Element():
                index = self._expression(expr.index)
                values = self.element(expr.sequence, bounds(index))
                values = meet(values, bounds(expr)) or values
                if index is not expr.index or values != expr.bounds:
                    expr = ir.Element(expr.sequence, index, expr.span, values)
            case ir.Logical():
                left, if_true, if_false = self.test(expr.left)
                right = self._assuming(if_true if expr.is_and else if_false, expr.right)
                if left is not expr.left or right is not expr.right:
                    expr = ir.Logical(expr.is_and, left, right)
            case ir.Select():
                condition, if_true, if_false = self.test(expr.condition)
                then, otherwise = self._assuming(if_true, expr.then), self._assuming(if_false, expr.otherwise)
                if (
                    condition is not expr.condition
                    or then is not expr.then
                    or otherwise is not expr.otherwise
                ):
                    expr = ir.Select(condition, then, otherwise)
            case _:
                expr = map_operands(expr, self._expression)
        expr = simplify(expr)
        if isinstance(expr, ir.Arithmetic) and expr.overflow is not PROVED and not may_overflow(expr):
            return replace(expr, overflow=PROVED)
        return expr

    def _assuming(self, changes: Outcome, expr: ir.Expr) -> ir.Expr:
        mark = self.mark()
        self.apply(changes or {})
        expr = self._expression(expr)
        self.undo(mark)
        return expr


class _FragmentRewriter(_Rewriter):
    def __init__(self, info: RoutineInfo) -> None:
        super().__init__(info, Summaries(info.int_type), {})
        self.volatile = info.volatile

    def enter_loop(self, loop: ir.Loop) -> None:
        for var in self.info.assigned_in((loop,)):
            self.note(var, None)
