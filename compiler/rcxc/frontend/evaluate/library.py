"""The built-ins that are written in the subset, in `rcx/_builtins.py`."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rcxc.diagnostics import Span
from rcxc.frontend import locks
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Class, Value
from rcxc.ir import nodes as ir

BUILTINS = "rcx._builtins"
FLOATS = "rcx._floats"
LISTS = "rcx._lists"
MODULES = (BUILTINS, LISTS, "rcx._mappings", "rcx._collections")  # Their indices need no check.


def find(cx: Context, name: str, module: str = BUILTINS) -> Value | None:
    scope = cx.state.modules[module].scope if module in cx.state.modules else None
    return cx.env.shape_in(scope, name) if scope else None


def call(cx: Context, name: str, span: Span, *arguments: Value) -> Value:
    return call_in(cx, BUILTINS, name, span, *arguments)


def call_in(cx: Context, module: str, name: str, span: Span, *arguments: Value) -> Value:
    function = find(cx, name, module)
    assert function is not None, name
    return cx.call(function, list(arguments), span)


def builtin_class(cx: Context, name: str) -> Class:
    found = find(cx, name)
    assert isinstance(found, Class), name
    return found


@contextmanager
def locked(cx: Context, guarded: Hashable, span: Span) -> Iterator[None]:
    """No other task enters code that is locked for the same thing."""
    mark_lock(cx, guarded, True, span)
    yield
    if cx.env.is_reachable:
        mark_lock(cx, guarded, False, span)


def mark_lock(cx: Context, guarded: Hashable, is_taken: bool, span: Span) -> None:
    lock = cx.cache.locks.setdefault(guarded, ir.Var("lock", span))
    cx.emit(ir.Assign(lock, locks.TAKEN if is_taken else locks.FREE, span))
