"""Running code at build time, on trial. It is given up at the first thing that only the brick can do."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from rcxc.diagnostics import CompileError, Span
from rcxc.frontend import limits
from rcxc.frontend.evaluate import variables
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Changes
from rcxc.frontend.state.errors import AlreadyReportedError, NotFoldableError, UnreachableError
from rcxc.frontend.state.values import Value, is_static

T = TypeVar("T")


def attempt(
    cx: Context, action: Callable[[], T], steps: int, may_assign: bool = False
) -> tuple[T, Changes] | None:
    """The result, and what it has assigned. All of that is undone, and errors are left for the real run."""
    roll_back, first_step, messages = cx.state.savepoint(), cx.cache.steps, len(cx.diagnostics.messages)
    since = cx.state.folding_since = cx.env.checkpoint()
    cx.state.folds_outer_cells, cx.state.step_limit = may_assign, first_step + steps
    try:
        with (
            suppress(NotFoldableError, CompileError, AlreadyReportedError, UnreachableError),
            cx.capture() as jumps,
        ):
            result = action()
            if cx.env.is_reachable and not jumps:
                return result, cx.env.changes_since(since)
        del cx.diagnostics.messages[messages:]
        return None
    finally:
        cx.cache.folding_steps += cx.cache.steps - first_step
        cx.cache.steps = first_step
        cx.cache.folded.clear()
        roll_back()


def constant(cx: Context, action: Callable[[], Value], steps: int) -> Value | None:
    """The result, if it is a constant."""
    found = attempt(cx, action, steps)
    if found is None or not is_static(found[0]):
        return None
    cx.env.apply({cell: state for cell, state in found[1].items() if cell.is_internal})
    return found[0]


def run_loop(cx: Context, action: Callable[[], None], span: Span) -> bool:
    """Run a loop that may only be filling a table. Says whether that is all that it did."""
    serial = cx.env.next_serial()
    found = can_afford_table(cx) and attempt(cx, action, limits.FOLDING_STEPS_PER_TABLE, may_assign=True)
    for cell, state in found[1].items() if found else ():
        if cell.is_internal:
            cx.env.set(cell, state)
        elif cell.home.serial < serial and isinstance(state, Binding):
            variables.store(cx, cell, state.shape, span)
    return bool(found)


def can_afford_table(cx: Context) -> bool:
    return cx.state.folding_since is None and cx.cache.folding_steps < limits.FOLDING_STEPS_IN_ALL
