"""Range propagation for floats, which removes the checks of those that are sure to stay finite.

It is flow-insensitive: a variable has one range, which holds all that is ever assigned to it.
"""

import operator
from collections.abc import Iterator
from dataclasses import replace
from math import inf

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, is_float
from rcxc.ir.rewrite import map_all_expressions
from rcxc.ir.walk import routines, statements
from rcxc.optimise.manager import PassManager

Interval = tuple[float, float]
Ranges = dict[ir.Var | ir.Array, Interval]

LARGEST = 2.0**128 - 2.0**104
FINITE: Interval = -LARGEST, LARGEST
ROUNDING = 1 + 2.0**-22  # More than an operation's result can exceed the exact one by.
ROUNDS_BEFORE_WIDENING = 6
_OPERATIONS = {
    ir.FloatOp.ADD: operator.add,
    ir.FloatOp.SUBTRACT: operator.sub,
    ir.FloatOp.MULTIPLY: operator.mul,
    ir.FloatOp.DIVIDE: operator.truediv,
    ir.FloatOp.MIN: min,
    ir.FloatOp.MAX: max,
}


def propagate_float_ranges(manager: PassManager) -> None:
    if not manager.program.capabilities.has_floats:
        return
    ranges = _solve(list(_assignments(manager.program)))

    def proved(expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.FloatBinary(is_checked=True) if max(map(abs, _exact(expr, ranges))) < LARGEST:
                return replace(expr, is_checked=False)
            case ir.ToInt(operand):
                low, high = _interval(operand, ranges)
                if low >= expr.type.bounds.low and high <= expr.type.bounds.high:
                    found = ir.Bounds(int(low), int(high))
                    return expr if found == expr.bounds else replace(expr, bounds=found)
        return expr

    for routine in routines(manager.program):
        routine.body = map_all_expressions(routine.body, proved)


def _assignments(program: ir.Program) -> Iterator[tuple[ir.Var | ir.Array, ir.Expr]]:
    for stmt in (stmt for routine in routines(program) for stmt in statements(routine.body)):
        pairs: list[tuple[ir.Var | ir.Array, ir.Expr]] = []
        match stmt:
            case ir.Assign(storage, value) | ir.Fill(storage, value) | ir.Store(storage, _, value):
                pairs.append((storage, value))
            case ir.Call(function):
                pairs += zip(function.parameters, stmt.arguments, strict=True)
                for inner in statements(function.body) if stmt.results else ():
                    pairs += (
                        zip(stmt.results, inner.values, strict=True) if isinstance(inner, ir.Return) else ()
                    )
        yield from (pair for pair in pairs if is_float(pair[1]))


def _solve(assignments: list[tuple[ir.Var | ir.Array, ir.Expr]]) -> Ranges:
    """Every range starts as 0 alone. One that keeps growing becomes that of all finite floats."""
    ranges: Ranges = {storage: (0.0, 0.0) for storage, _ in assignments}
    rounds, is_growing = 0, True
    while is_growing:
        rounds, is_growing = rounds + 1, False
        for storage, value in assignments:
            (low, high), old = _interval(value, ranges), ranges[storage]
            if (new := (max(min(low, old[0]), -LARGEST), min(max(high, old[1]), LARGEST))) != old:
                ranges[storage], is_growing = FINITE if rounds > ROUNDS_BEFORE_WIDENING else new, True
    return ranges


def _interval(expr: ir.Expr, ranges: Ranges) -> Interval:
    match expr:
        case ir.FloatConst(value):
            return value, value
        case ir.Element(ir.LookupTable(values=values)) if values:
            return min(values), max(values)
        case ir.Load(storage) | ir.Element(ir.Array() as storage):
            return ranges.get(storage, FINITE)
        case ir.ToFloat(operand):
            return _rounded(*bounds(operand))
        case ir.FloatUnary(op, operand):
            low, high = _interval(operand, ranges)
            return (-high, -low) if op is ir.FloatUnaryOp.NEGATE else (max(low, -high, 0), max(-low, high))
        case ir.Select():
            ends = *_interval(expr.then, ranges), *_interval(expr.otherwise, ranges)
            return min(ends), max(ends)
        case ir.FloatBinary():
            low, high = _exact(expr, ranges)
            return (max(low, -LARGEST), min(high, LARGEST)) if expr.is_checked else (low, high)
    return FINITE


def _exact(expr: ir.FloatBinary, ranges: Ranges) -> Interval:
    """Before any check."""
    left, right = _interval(expr.left, ranges), _interval(expr.right, ranges)
    if max(map(abs, left + right)) > LARGEST or (expr.op is ir.FloatOp.DIVIDE and right[0] <= 0 <= right[1]):
        return -inf, inf
    corners = [_OPERATIONS[expr.op](a, b) for a in left for b in right]  # type: ignore[operator]
    is_exact = expr.op in (ir.FloatOp.MIN, ir.FloatOp.MAX)
    return (min(corners), max(corners)) if is_exact else _rounded(min(corners), max(corners))


def _rounded(low: float, high: float) -> Interval:
    """It includes 0 where a tiny result could be rounded to that."""
    tiny = 2.0**-126
    return min(low * ROUNDING, low / ROUNDING) - tiny, max(high * ROUNDING, high / ROUNDING) + tiny
