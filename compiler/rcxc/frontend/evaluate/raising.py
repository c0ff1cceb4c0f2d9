"""Raising an exception. Its handler is found at build time, so a raise is a jump, or stops the program.

A function that is compiled once for all its callers knows none of their handlers. It notes what escapes it,
and a caller that would handle that inlines it instead.
"""

from collections.abc import Callable
from functools import partial

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate import library
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.undoable import Catch, Cleanup
from rcxc.frontend.state.values import Class, Constant, Instance
from rcxc.ir import nodes as ir


def is_handled(cx: Context, raised: Class, by_cleanup: bool = False) -> bool:
    return any(
        handler.clause_for(raised) is not None
        if isinstance(handler, Catch)
        else by_cleanup and handler.on_raise
        for handler in cx.state.handlers
    )


def throw(cx: Context, exception: Instance, span: Span, stop: Callable[[], None]) -> None:
    """`stop` emits what happens if nothing catches it."""
    cx.abort_folding()
    handlers = cx.state.handlers
    for depth, handler in reversed(list(enumerate(handlers))):
        with cx.state.override(handlers=handlers[:depth]):
            if isinstance(handler, Cleanup):
                if handler.on_raise:
                    handler.on_raise(exception)
            elif (clause := handler.clause_for(exception.owner)) is not None:
                handler.enter(clause, exception, span)
        if not cx.env.is_reachable:
            return
    cx.routine.raises.add(exception.owner)
    stop()


def throw_builtin(cx: Context, name: str, fault: ir.Fault, detail: str, span: Span) -> None:
    """A failure that Python would raise as this class. Unless that is caught, the program stops at once."""
    cls = library.builtin_class(cx, name)
    if not is_handled(cx, cls):
        cx.routine.failures.add(cls)
        return cx.fail(fault, span, detail)
    exception = cx.call(cls, [Constant(detail)] if detail else [], span)
    assert isinstance(exception, Instance)
    throw(cx, exception, span, partial(cx.fail, fault, span, detail))
