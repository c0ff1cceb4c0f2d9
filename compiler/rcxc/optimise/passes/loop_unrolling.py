"""Unroll a loop that counts through a few constants, where the copies fold to little more than the loop."""

from functools import partial

from rcxc.ir import nodes as ir
from rcxc.ir.control_flow import has_jump
from rcxc.ir.rewrite import Cloner, map_bodies, map_statements, same_or_new
from rcxc.ir.walk import statements, subexpressions
from rcxc.optimise.analysis.routine_info import Scope
from rcxc.optimise.costs import size
from rcxc.optimise.passes.control_flow_simplification import restructure
from rcxc.optimise.passes.copy_propagation import propagate_copies
from rcxc.optimise.simplify.algebra import substitute

MAX_PASSES = 16
MAX_TRIAL_SIZE = 300


def unroll_loops(body: ir.Body, scope: Scope, before: ir.Body = ()) -> ir.Body:
    """`before` is what runs just before the body."""
    result = list(before)
    for stmt in body:
        lead = tuple(result[-MAX_PASSES:]) if isinstance(stmt, ir.Block) else ()
        stmt = map_bodies(stmt, partial(unroll_loops, scope=scope, before=lead))
        unrolled = _unrolled(stmt, result, scope) if isinstance(stmt, ir.Loop) else None
        result.append(unrolled or stmt)
    return same_or_new(body, result[len(before) :])


def _unrolled(loop: ir.Loop, earlier: list[ir.Stmt], scope: Scope) -> ir.Stmt | None:
    counters = {part.var for part in subexpressions(loop.condition) if isinstance(part, ir.Load)}
    if len(counters) != 1 or (counter := counters.pop()).is_global:
        return None
    start, update = _start(counter, earlier), _update(loop, counter, scope)
    passes = None if start is None or update is None else _count_passes(loop, start, update)
    rolled = size((loop,), scope.costs)
    if start is None or passes is None or passes * rolled > MAX_TRIAL_SIZE:
        return None
    if passes > 1 and any(isinstance(stmt, ir.Wait | ir.Idle) for stmt in statements(loop.body)):
        return None  # There is no time to be gained.
    one_pass = ir.Label(loop.label.name)

    def leave_pass(stmt: ir.Stmt) -> ir.Stmt:
        return (
            ir.Break(one_pass, stmt.span)
            if isinstance(stmt, ir.Continue) and stmt.label is loop.label
            else stmt
        )

    template = (ir.Block(one_pass, map_statements(loop.body, leave_pass), loop.span), *loop.step)
    copies = tuple(stmt for _ in range(passes) for stmt in Cloner(fresh_locals=False).body(template))
    block = ir.Block(loop.label, copies, loop.span)
    allowance = scope.costs.growth * passes // 2
    return (
        block
        if _folded_size(start, block, scope) <= rolled + size((start,), scope.costs) + allowance
        else None
    )


def _folded_size(start: ir.Assign, block: ir.Block, scope: Scope) -> int:
    """Without the counter, which folding leaves unread."""
    folded = restructure(propagate_copies((start, block), scope))
    return size(
        map_statements(
            folded, lambda stmt: () if isinstance(stmt, ir.Assign) and stmt.var is start.var else stmt
        ),
        scope.costs,
    )


def _start(counter: ir.Var, earlier: list[ir.Stmt]) -> ir.Assign | None:
    for stmt in earlier[: -MAX_PASSES - 1 : -1]:
        if not isinstance(stmt, ir.Assign | ir.Do | ir.Store | ir.Fill):
            break
        if isinstance(stmt, ir.Assign) and stmt.var is counter:
            return stmt if isinstance(stmt.value, ir.Const) else None
    return None


def _update(loop: ir.Loop, counter: ir.Var, scope: Scope) -> ir.Assign | None:
    """The only assignment to the counter, if every pass that goes round makes it."""
    sure = loop.step if has_jump(loop.body, ir.Continue, loop.label) else loop.body + loop.step
    updates = [stmt for stmt in sure if isinstance(stmt, ir.Assign) and stmt.var is counter]
    if len(updates) != 1:
        return None
    others = tuple(stmt for stmt in loop.body + loop.step if stmt is not updates[0])
    return None if counter in scope.assigned_in(others) else updates[0]


def _count_passes(loop: ir.Loop, start: ir.Assign, update: ir.Assign) -> int | None:
    value = start.value
    for passes in range(MAX_PASSES + 1):
        outcome = substitute(loop.condition, start.var, value)
        if not isinstance(outcome, ir.Const) or not isinstance(value, ir.Const):
            return None
        if not outcome.value:
            return passes
        value = substitute(update.value, start.var, value)
    return None
