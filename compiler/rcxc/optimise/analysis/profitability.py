"""Estimates of size and run time, and whether a change pays. A step is one `x += y` or `if x < y`."""

from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect
from rcxc.ir.walk import bodies, expressions, operands
from rcxc.optimise.costs import Costs

BRANCH_CHANCE = 0.5
TEST_SIZE = 1.4
JUMP_SIZE = 0.4
STEP_NODES = 2  # A step in the units of `Costs`.
RATE = 3  # How many steps of code may be spent to save one step of average time.


class Estimate(NamedTuple):
    size: float
    time: float  # Of an average path, with one iteration of each loop.
    continues: float  # The chance of reaching the end.


def profit(before: Estimate, after: Estimate, costs: Costs) -> float:
    """Above 0 if a change is worth making. Even where code may not grow, time breaks a tie."""
    allowance = min((before.time - after.time) * RATE, max(costs.growth / STEP_NODES, JUMP_SIZE / 2))
    return round(allowance - (after.size - before.size), 6)


def estimate(body: ir.Body) -> Estimate:
    size, time, chance = 0.0, 0.0, 1.0
    for stmt in body:
        own, inner = _own_steps(stmt), [estimate(part) for part in bodies(stmt)]
        size += own + sum(part.size for part in inner)
        if isinstance(stmt, ir.If):
            size += (TEST_SIZE - 1) * _tests(stmt.condition) + JUMP_SIZE * bool(stmt.then and stmt.otherwise)
            time += chance * (own + BRANCH_CHANCE * sum(arm.time for arm in inner))
            chance *= BRANCH_CHANCE * sum(arm.continues for arm in inner)
        else:
            time += chance * (own + sum(part.time for part in inner))
            chance *= not isinstance(stmt, ir.Break | ir.Continue | ir.Return | ir.Fail)
    return Estimate(size, time, chance)


def _own_steps(stmt: ir.Stmt) -> float:
    match stmt:
        case ir.Assign():
            return max(_steps(stmt.value, ir.Load(stmt.var)), 1)
        case ir.If() | ir.Loop():
            return _condition_steps(stmt.condition)
        case ir.Store():
            place = ir.Element(stmt.array, stmt.index, stmt.span)
            return max(_steps(stmt.value, place), 1) + _steps(place)
        case ir.Do(Effect.PRINT, (value,)):
            return _steps(value) + 1  # Only the copy counts: paths can share the rest of a print.
        case ir.Block():
            return 0
        case ir.Break() | ir.Continue():
            return JUMP_SIZE
    return 1 + sum(max(_steps(expr), 1) for expr in expressions(stmt) if _is_passed(stmt, expr))


def _is_passed(stmt: ir.Stmt, expr: ir.Expr) -> bool:
    """An effect's leading constants, such as a port, are part of its instruction."""
    return not (isinstance(stmt, ir.Do) and isinstance(expr, ir.Const)) or expr is stmt.arguments[-1]


def _steps(expr: ir.Expr, destination: ir.Expr | None = None) -> float:
    match expr:
        case ir.Binary() | ir.Unary():
            first, *others = operands(expr)
            start = _steps(first, destination) or first != destination
            return start + 1 + sum(map(_steps, others))
        case ir.Element():
            return 0 if isinstance(expr.index, ir.Const) else 2 + _steps(expr.index)
        case ir.Compare() | ir.Logical():
            return _condition_steps(expr) + 2
        case ir.Select():
            arms = (max(_steps(arm, destination), 1) for arm in (expr.then, expr.otherwise))
            return _condition_steps(expr.condition) + sum(arms)
    return 0


def _condition_steps(condition: ir.Expr) -> float:
    if isinstance(condition, ir.Logical):
        return _condition_steps(condition.left) + _condition_steps(condition.right)
    return 1 + sum(map(_steps, operands(condition) if isinstance(condition, ir.Compare) else (condition,)))


def _tests(condition: ir.Expr) -> int:
    return _tests(condition.left) + _tests(condition.right) if isinstance(condition, ir.Logical) else 1
