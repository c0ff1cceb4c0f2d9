"""Value range analysis of one routine. `Summaries` give the ranges that come from outside it."""

from collections.abc import Hashable
from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import MIRRORED, OPPOSITE
from rcxc.ir.bounds import (
    FALSE,
    TRUE,
    TRUTH,
    bounds,
    compare_bounds,
    join,
    meet,
    result_bounds,
    satisfying,
)
from rcxc.ir.nodes import Bounds, Relation, Type, UnaryOp
from rcxc.optimise.analysis.counted_loops import Drift, drifts_of_a_round, max_trip_count
from rcxc.optimise.analysis.dataflow import Changes, ForwardDataflow, TestResult
from rcxc.optimise.analysis.recurrences import recurrence
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.widening import Summaries

Outcome = Changes[Bounds] | None


class LoopInfo(NamedTuple):
    carried: list[ir.Var]  # The variables that it assigns.
    trips: float
    drifts: dict[ir.Var, Drift]


class RangeAnalysis(ForwardDataflow[Bounds]):
    """`contributions` collects the values that the routine adds to each summary."""

    def __init__(self, info: RoutineInfo, summaries: Summaries, loops: dict[ir.Label, LoopInfo]) -> None:
        super().__init__(info)
        self.contributions: dict[Hashable, Bounds] = {}
        self._summaries = summaries
        self.loops = loops  # Cached between walks.
        self._starts: dict[ir.Label, dict[ir.Var, Bounds]] = {}
        self._any = info.int_type.bounds
        for parameter in info.parameters:
            self.note(parameter, self._summary(parameter))

    def join(self, first: Bounds, second: Bounds) -> Bounds:
        return join(first, second)

    def contribute(self, key: Hashable, values: Bounds) -> None:
        old = self.contributions.get(key)
        self.contributions[key] = values if old is None else join(old, values)
        self._summaries.seed(key, values)

    def enter_call(self, function: ir.Function) -> None:
        """Called once the arguments are passed, and before the results are read."""

    def transfer(self, stmt: ir.Stmt) -> ir.Stmt | None:
        match stmt:
            case ir.Assign():
                self._assign(stmt.var, self._new_range(stmt.var, stmt.value))
            case ir.Store() | ir.Fill():
                self.contribute(stmt.array, self.range_of(stmt.value))
            case ir.Return():
                for index, value in enumerate(stmt.values):
                    self.contribute((self.info.routine, index), self.range_of(value))
            case ir.Call():
                for parameter, argument in zip(stmt.function.parameters, stmt.arguments, strict=True):
                    self.contribute(parameter, self.range_of(argument))
                self.enter_call(stmt.function)
                for var in self.info.written_by(stmt):
                    self.note(var, None)
                for index, var in enumerate(stmt.results):
                    self._assign(var, self._summary((stmt.function, index)))
        return stmt

    def enter_loop(self, loop: ir.Loop) -> None:
        if loop.label not in self.loops:
            trips = max_trip_count(loop)
            drifts = drifts_of_a_round(loop, trips, self.info)
            self.loops[loop.label] = LoopInfo(self.info.assigned_in((loop,)), trips, drifts)
        carried, _, drifts = self.loops[loop.label]
        self._starts[loop.label] = {var: self.variable(var) for var in drifts if var not in self.volatile}
        for var in carried:
            before = self.facts.get(var)
            if before is not None and (again := self._summaries.get((loop.label, var))):
                self.note(var, join(before, again))
        self._limit_drift(loop, rounds_left=0)

    def enter_body(self, loop: ir.Loop) -> None:
        self._limit_drift(loop, rounds_left=1)

    def _limit_drift(self, loop: ir.Loop, rounds_left: int) -> None:
        """In a counted loop, a sum can have moved only so far from its start."""
        for var, start in self._starts.get(loop.label, {}).items():
            _, trips, drifts = self.loops[loop.label]
            reach = drifts[var].repeated(trips - rounds_left).reach(start)
            if values := meet(self.variable(var), reach):
                self.note(var, values)

    def test(self, condition: ir.Expr) -> TestResult[Bounds]:
        if_true, if_false = self.outcomes(condition)
        folded = ir.Const(0) if if_true is None else ir.Const(1) if if_false is None else condition
        return folded, if_true, if_false

    def variable(self, var: ir.Var) -> Bounds:
        known = None if var in self.volatile else self.facts.get(var)
        return known or (self._summary(var) if var.is_global else self._any)

    def element(self, sequence: ir.Array | ir.LookupTable, index: Bounds) -> Bounds:
        if sequence.type is Type.FLOAT:
            return sequence.type.bounds
        if isinstance(sequence, ir.Array):
            return self._summary(sequence)
        values = sequence.values[index.low : index.high + 1] if index.low >= 0 else sequence.values
        return Bounds(min(values), max(values)) if values else self._any

    def range_of(self, expr: ir.Expr) -> Bounds:
        match expr:
            case ir.Load():
                known = self.variable(expr.var)
                return meet(known, bounds(expr)) or known
            case ir.Binary():
                return result_bounds(expr, self.range_of(expr.left), self.range_of(expr.right))
            case ir.Unary(operand=operand) | ir.Scale(value=operand):
                return result_bounds(expr, self.range_of(operand))
            case ir.Element():
                return self.element(expr.sequence, self.range_of(expr.index))
            case ir.Compare() | ir.Logical():
                if_true, if_false = self.outcomes(expr)
                return FALSE if if_true is None else TRUE if if_false is None else TRUTH
            case ir.Select():
                sides = []
                for side, changes in zip(
                    (expr.then, expr.otherwise), self.outcomes(expr.condition), strict=True
                ):
                    if changes is not None:
                        mark = self.mark()
                        self.apply(changes)
                        sides.append(self.range_of(side))
                        self.undo(mark)
                return join(sides[0], sides[-1]) if sides else self._any
        return bounds(expr)

    def outcomes(self, condition: ir.Expr) -> tuple[Outcome, Outcome]:
        """What follows if a condition is true, and if it is false."""
        match condition:
            case ir.Compare():
                return self._comparison(condition.relation, condition.left, condition.right)
            case ir.Unary(op=UnaryOp.NOT):
                if_true, if_false = self.outcomes(condition.operand)
                return if_false, if_true
            case ir.Logical():
                order = 1 if condition.is_and else -1
                continues, decides = self.outcomes(condition.left)[::order]
                if continues is None:
                    return (None, decides) if condition.is_and else (decides, None)
                mark = self.mark()
                self.apply(continues)
                second = [
                    None if more is None else continues | more for more in self.outcomes(condition.right)
                ]
                self.undo(mark)
                if condition.is_and:
                    return second[0], _either(decides, second[1])
                return _either(decides, second[0]), second[1]
        return self._comparison(Relation.NOT_EQUAL, condition, ir.Const(0))

    def _comparison(self, relation: Relation, left: ir.Expr, right: ir.Expr) -> tuple[Outcome, Outcome]:
        first, second = self.range_of(left), self.range_of(right)
        decided = compare_bounds(relation, first, second)
        if isinstance(left, ir.Load) and isinstance(right, ir.Const):
            self._summaries.add_threshold(left.var, right.value)
        if decided is not TRUTH:
            return ({}, None) if decided is TRUE else (None, {})
        if_true: Changes[Bounds] = {}
        if_false: Changes[Bounds] = {}
        for changes, holds in ((if_true, relation), (if_false, OPPOSITE[relation])):
            self._narrow(changes, left, satisfying(first, holds, second))
            if not isinstance(right, ir.Const):
                self._narrow(changes, right, satisfying(second, MIRRORED[holds], first))
        return if_true, if_false

    def _narrow(self, changes: Changes[Bounds], expr: ir.Expr, values: Bounds) -> None:
        if isinstance(expr, ir.Load):
            if expr.var not in self.volatile:
                changes[expr.var] = values
        elif isinstance(expr, ir.Unary) and expr.op is UnaryOp.ABS and values.high < self._any.high:
            within = meet(self.range_of(expr.operand), Bounds(-values.high, values.high))
            if within is not None:
                self._narrow(changes, expr.operand, within)

    def _new_range(self, var: ir.Var, value: ir.Expr) -> Bounds:
        """It also notes where the variable's range is likely to stop growing."""
        values = self.range_of(value)
        if not isinstance(value, ir.Binary | ir.Scale | ir.Select):
            return values
        likely = set(bounds(value))  # As for `(i + 1) % 6` or `min(i + 1, 6)`.
        if var not in self.volatile and (step := recurrence(value, var, self.range_of)):
            likely.update(step.resting_range() or ())
            values = meet(values, step.after(self.variable(var))) or values
        for end in likely - set(self._any):
            self._summaries.add_threshold(var, end)
        return values

    def _assign(self, var: ir.Var, values: Bounds) -> None:
        self.note(var, values)
        if var.is_global:
            self.contribute(var, values)

    def _summary(self, key: Hashable) -> Bounds:
        return self._summaries.read(key, self.info.routine) or self._any


def _either(first: Outcome, second: Outcome) -> Outcome:
    if first is None or second is None:
        return second if first is None else first
    return {var: join(a, b) for var, a in first.items() if a and (b := second.get(var))}
