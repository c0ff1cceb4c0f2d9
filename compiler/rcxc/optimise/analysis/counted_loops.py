"""How often a loop can run, and so how far it can move a variable. It reads the ranges already recorded."""

import math
from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import MIRRORED
from rcxc.ir.bounds import FALSE, bounds, join, satisfying
from rcxc.ir.control_flow import has_jump
from rcxc.ir.nodes import BinaryOp, Bounds, Relation
from rcxc.ir.walk import statements, written_by
from rcxc.optimise.analysis.recurrences import recurrence
from rcxc.optimise.analysis.routine_info import RoutineInfo


def max_trip_count(loop: ir.Loop) -> float:
    """How often its body can be entered, if each round moves a tested local the same way. Else infinite."""
    return _trips(loop, loop.condition)


def only_change(loop: ir.Loop, var: ir.Var) -> ir.Stmt | None:
    """The one statement in the loop that assigns the variable, if every round runs it."""
    if sum(var in written_by(stmt) for stmt in statements(loop.body + loop.step)) != 1:
        return None
    sure = loop.step if has_jump(loop.body, ir.Continue, loop.label) else loop.body + loop.step
    return next((stmt for stmt in sure if var in written_by(stmt)), None)


def _trips(loop: ir.Loop, condition: ir.Expr) -> float:
    match condition:
        case ir.Logical(True, left, right):
            return min(_trips(loop, left), _trips(loop, right))
        case ir.Compare(relation, left, right):
            return min(_steps(loop, left, relation, right), _steps(loop, right, MIRRORED[relation], left))
    return _steps(loop, condition, Relation.NOT_EQUAL, ir.Const(0))


def _steps(loop: ir.Loop, counter: ir.Expr, relation: Relation, limit: ir.Expr) -> float:
    if not isinstance(counter, ir.Load) or counter.var.is_global:
        return math.inf
    if not isinstance(change := only_change(loop, counter.var), ir.Assign):
        return math.inf
    low, high = satisfying(bounds(counter), relation, bounds(limit))
    step = recurrence(change.value, counter.var, bounds)
    if step and step.factor == 1 and (least := max(step.low, -step.high)) >= 1:
        return (high - low) // least + 1
    match change.value:
        case ir.Binary(op, ir.Load(counter.var), ir.Const(amount)) if low > 0:
            if amount > {BinaryOp.FLOOR_DIVIDE: 1, BinaryOp.SHIFT_RIGHT: 0}.get(op, math.inf):
                return high.bit_length()
    return math.inf


class Drift(NamedTuple):
    """What some code can do to a variable: move it by up to `change`, from where it was or from a reset."""

    change: Bounds = FALSE  # It includes 0, so that it also holds if the code is left early.
    resets: Bounds | None = None

    def repeated(self, times: float) -> "Drift":
        return Drift(Bounds(*(end and end * int(times) for end in self.change)), self.resets)

    def reach(self, start: Bounds) -> Bounds:
        low, high = join(start, self.resets or start)
        return Bounds(low + self.change.low, high + self.change.high)


# For each variable that the code assigns. None if it could be anything.
_Drifts = dict[ir.Var, Drift | None]


def drifts_of_a_round(loop: ir.Loop, trips: float, info: RoutineInfo) -> dict[ir.Var, Drift]:
    """Those that stay bounded over so many trips."""
    found = _drifts(loop.body + loop.step, info).items()
    return {var: drift for var, drift in found if drift and (trips < math.inf or drift.change == FALSE)}


def _drifts(body: ir.Body, info: RoutineInfo) -> _Drifts:
    total: _Drifts = {}
    for stmt in body:
        _merge(total, _of_statement(stmt, info), in_sequence=True)
    return total


def _of_statement(stmt: ir.Stmt, info: RoutineInfo) -> _Drifts:
    match stmt:
        case ir.Assign(var, ir.Select(condition, then, otherwise)):
            arms = ((ir.Assign(var, value, stmt.span),) for value in (then, otherwise))
            return _of_statement(ir.If(condition, next(arms), next(arms), stmt.span), info)
        case ir.Assign(var, value):
            if (step := recurrence(value, var, bounds)) and step.factor == 1:
                return {var: Drift(join(FALSE, step.after(FALSE)))}
            return {var: Drift(resets=bounds(value))}
        case ir.Call():
            return dict.fromkeys(info.written_by(stmt))
        case ir.Block():
            return _drifts(stmt.body, info)
        case ir.If():
            either = _drifts(stmt.then, info)
            _merge(either, _drifts(stmt.otherwise, info), in_sequence=False)
            return either
        case ir.Loop():
            trips = max_trip_count(stmt)
            bounded = drifts_of_a_round(stmt, trips, info).items()
            unknown: _Drifts = dict.fromkeys(info.assigned_in((stmt,)))
            return unknown | {var: drift.repeated(trips) for var, drift in bounded}
    return {}


def _merge(total: _Drifts, more: _Drifts, in_sequence: bool) -> None:
    for var, second in more.items():
        first = total.get(var, Drift())
        if first is None or second is None:
            total[var] = None
            continue
        summed = Bounds(first.change.low + second.change.low, first.change.high + second.change.high)
        resets = first.resets and second.resets and join(first.resets, second.resets)
        total[var] = Drift(
            summed if in_sequence else join(first.change, second.change),
            resets or first.resets or second.resets,
        )
