"""Full unrolling of loops with a small constant trip count, where folding keeps the copies small."""

from functools import partial

from rcxc.ir import nodes as ir
from rcxc.ir.control_flow import has_jump
from rcxc.ir.rewrite import Cloner, map_bodies, map_statements, same_or_new
from rcxc.ir.walk import statements, subexpressions
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.costs import size
from rcxc.optimise.passes.control_flow_simplification import simplify_control_flow
from rcxc.optimise.passes.copy_propagation import propagate_copies
from rcxc.optimise.simplify.algebra import substitute

MAX_ITERATIONS = 16
MAX_TRIAL_SIZE = 300


def unroll_loops(body: ir.Body, info: RoutineInfo, before: ir.Body = ()) -> ir.Body:
    """`before` is what runs just before the body."""
    result = list(before)
    for stmt in body:
        lead = tuple(result[-MAX_ITERATIONS:]) if isinstance(stmt, ir.Block) else ()
        stmt = map_bodies(stmt, partial(unroll_loops, info=info, before=lead))
        unrolled = _unrolled(stmt, result, info) if isinstance(stmt, ir.Loop) else None
        result.append(unrolled or stmt)
    return same_or_new(body, result[len(before) :])


def _unrolled(loop: ir.Loop, earlier: list[ir.Stmt], info: RoutineInfo) -> ir.Stmt | None:
    counters = {part.var for part in subexpressions(loop.condition) if isinstance(part, ir.Load)}
    if len(counters) != 1 or (counter := counters.pop()).is_global:
        return None
    start, update = _start(counter, earlier), _update(loop, counter, info)
    trips = None if start is None or update is None else _trip_count(loop, start, update)
    rolled = size((loop,), info.costs)
    if start is None or trips is None or trips * rolled > MAX_TRIAL_SIZE:
        return None
    if trips > 1 and any(isinstance(stmt, ir.Wait | ir.Idle) for stmt in statements(loop.body)):
        return None  # A loop that waits gains nothing from speed.
    iteration = ir.Label(loop.label.name)

    def leave_iteration(stmt: ir.Stmt) -> ir.Stmt:
        return (
            ir.Break(iteration, stmt.span)
            if isinstance(stmt, ir.Continue) and stmt.label is loop.label
            else stmt
        )

    template = (ir.Block(iteration, map_statements(loop.body, leave_iteration), loop.span), *loop.step)
    copies = tuple(stmt for _ in range(trips) for stmt in Cloner(fresh_locals=False).body(template))
    block = ir.Block(loop.label, copies, loop.span)
    allowance = info.costs.growth * trips // 2
    return (
        block if _folded_size(start, block, info) <= rolled + size((start,), info.costs) + allowance else None
    )


def _folded_size(start: ir.Assign, block: ir.Block, info: RoutineInfo) -> int:
    """The size after folding, without the counter's assignments, which are then dead."""
    folded = simplify_control_flow(propagate_copies((start, block), info), info)
    return size(
        map_statements(
            folded, lambda stmt: () if isinstance(stmt, ir.Assign) and stmt.var is start.var else stmt
        ),
        info.costs,
    )


def _start(counter: ir.Var, earlier: list[ir.Stmt]) -> ir.Assign | None:
    for stmt in earlier[: -MAX_ITERATIONS - 1 : -1]:
        if not isinstance(stmt, ir.Assign | ir.Do | ir.Store | ir.Fill):
            break
        if isinstance(stmt, ir.Assign) and stmt.var is counter:
            return stmt if isinstance(stmt.value, ir.Const) else None
    return None


def _update(loop: ir.Loop, counter: ir.Var, info: RoutineInfo) -> ir.Assign | None:
    """The only assignment to the counter, if every iteration that repeats makes it."""
    sure = loop.step if has_jump(loop.body, ir.Continue, loop.label) else loop.body + loop.step
    updates = [stmt for stmt in sure if isinstance(stmt, ir.Assign) and stmt.var is counter]
    if len(updates) != 1:
        return None
    others = tuple(stmt for stmt in loop.body + loop.step if stmt is not updates[0])
    return None if counter in info.assigned_in(others) else updates[0]


def _trip_count(loop: ir.Loop, start: ir.Assign, update: ir.Assign) -> int | None:
    value = start.value
    for trips in range(MAX_ITERATIONS + 1):
        outcome = substitute(loop.condition, start.var, value)
        if not isinstance(outcome, ir.Const) or not isinstance(value, ir.Const):
            return None
        if not outcome.value:
            return trips
        value = substitute(update.value, start.var, value)
    return None
