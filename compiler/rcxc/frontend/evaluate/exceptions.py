"""`raise`, `try`, `with` and `assert`. `raising` finds the handlers."""

import ast
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import TypeGuard

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.analysis.scopes import last_name
from rcxc.frontend.evaluate import (
    assignment,
    comparisons,
    conditions,
    iteration,
    library,
    methods,
    raising,
    sequences,
    text,
    variables,
)
from rcxc.frontend.evaluate.branches import block, branch, distribute, join_jumps, jump, take_jumps
from rcxc.frontend.evaluate.numbers import is_real, negation, stabilise, string_of
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import AlreadyReportedError, UnreachableError
from rcxc.frontend.state.undoable import Catch, Cleanup, Exit, Handler
from rcxc.frontend.state.values import (
    NONE,
    Class,
    Constant,
    Generator,
    Instance,
    Items,
    IteratorValue,
    Number,
    Value,
    describe,
)
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect


def run_raise(cx: Context, node: ast.Raise) -> None:
    span = cx.span(node)
    if node.exc is None:
        if cx.state.caught is None:
            raise error_at(
                span, "there is no exception here to raise again", "name one, as in 'raise ValueError'"
            )
        return _throw(cx, *cx.state.caught)
    if cx.file.origin is not Origin.USER and _is_library_error(node.exc):
        return _library_error(cx, node.exc, span)

    def of_option(value: Value) -> None:
        exception = cx.call(value, [], span) if isinstance(value, Class) else value
        if not (isinstance(exception, Instance) and _is_exception(cx, exception.owner)):
            raise error_at(
                span, f"this is {describe(value)}, which is no exception", "derive its class from Exception"
            )
        _throw(cx, exception, span)

    distribute(cx, [cx.evaluate(node.exc)], span, of_option)


def run_try(cx: Context, node: ast.Try) -> None:
    if not node.finalbody:
        return _run_with_clauses(cx, node)
    finish = _bound_here(cx, partial(cx.run, node.finalbody))
    with handled_by(cx, Cleanup(finish, lambda exception: finish())):
        _run_with_clauses(cx, node)
    cx.run(node.finalbody)


def run_with(cx: Context, items: list[ast.withitem], body: list[ast.stmt]) -> None:
    if not items:
        return cx.run(body)
    item, span = items[0], cx.span(items[0].context_expr)

    def inside(entered: Value) -> None:
        if item.optional_vars:
            assignment.assign(cx, item.optional_vars, entered)
        run_with(cx, items[1:], body)

    def of_option(manager: Value) -> None:
        if isinstance(manager, IteratorValue) and isinstance(
            generator := sequences.consume(cx, manager, span), Generator
        ):
            if not generator.is_context_manager:
                raise error_at(span, "this generator is no context manager", "write @contextmanager above it")
            return iteration.run_generator(cx, generator, inside)
        _run_with_object(cx, manager, inside, span)

    distribute(cx, [stabilise(cx, cx.evaluate(item.context_expr), span)], span, of_option)


def run_assert(cx: Context, node: ast.Assert) -> None:
    span, test = cx.span(node), conditions.condition(cx, node.test)
    detail = node.msg.value if isinstance(node.msg, ast.Constant) and isinstance(node.msg.value, str) else ""
    if test.expr == ir.Const(0) and cx.is_setup and _is_about_finals(cx, node.test):
        raise error_at(
            span, "this assertion fails" + (f": {detail}" if detail else ""), "change the constant"
        )
    fail = partial(raising.throw_builtin, cx, "AssertionError", ir.Fault.ASSERTION, detail, span)
    branch(cx, negation(test.expr, span), span, fail, lambda: None)
    cx.env.apply(test.if_true)


@contextmanager
def handled_by(cx: Context, handler: Handler) -> Iterator[None]:
    try:
        with cx.state.override(handlers=(*cx.state.handlers, handler)):
            yield
    except UnreachableError:
        cx.env.is_reachable = False


def resuming(cx: Context, statement: list[ast.stmt], rest: list[ast.stmt]) -> AbstractContextManager[None]:
    """If a `with` is left by a jump, its context manager still runs on from its `yield`."""
    has_yield = cx.frame.is_context_manager and any(
        isinstance(n, ast.Yield) for each in statement for n in ast.walk(each)
    )
    return (
        handled_by(cx, Cleanup(_bound_here(cx, partial(cx.run, rest)), None)) if has_yield else nullcontext()
    )


def _bound_here(cx: Context, action: Callable[[], object]) -> Callable[[], None]:
    back_here = cx.here()

    def run() -> None:
        with back_here():
            action()

    return run


def _run_with_clauses(cx: Context, node: ast.Try) -> None:
    """Each clause follows a block that its raises leave. One that uses its exception is written for each."""
    span = cx.span(node)
    arrivals: dict[tuple[int, tuple[Instance, Span] | None], Exit] = {}
    with block(cx, "try", span) as done:

        def enter(clause: int, exception: Instance, where: Span) -> None:
            key = clause, (exception, where) if _uses_exception(node.handlers[clause]) else None
            jump(cx, arrivals.setdefault(key, replace(done, label=ir.Label("raised"), guards=None)), where)

        catch = Catch([_classes(cx, clause) for clause in node.handlers], enter)
        try:
            with resuming(cx, node.body, node.orelse), handled_by(cx, catch):
                cx.run(node.body)
            cx.run(node.orelse)
            for (clause, caught), exit in list(arrivals.items()):
                if any(taken.exit is exit for taken in cx.state.jumps):  # Or else it was rolled back.
                    if cx.env.is_reachable:
                        jump(cx, done, span)
                    cx.state.body[:] = [ir.Block(exit.label, tuple(cx.state.body), span)]
                    join_jumps(cx, exit)
                    _run_clause(cx, node.handlers[clause], caught)
        finally:
            for exit in arrivals.values():
                take_jumps(cx, exit)


def _run_clause(cx: Context, clause: ast.ExceptHandler, caught: tuple[Instance, Span] | None) -> None:
    if clause.name and caught:
        variables.store(cx, variables.cell_named(cx, clause.name), caught[0], cx.span(clause))
    with cx.state.override(caught=caught):
        cx.run(clause.body)


def _uses_exception(clause: ast.ExceptHandler) -> bool:
    return bool(clause.name) or any(isinstance(node, ast.Raise) and not node.exc for node in ast.walk(clause))


def _classes(cx: Context, clause: ast.ExceptHandler) -> tuple[Class, ...] | None:
    if clause.type is None:
        return None
    if subset.refusal(clause):
        raise AlreadyReportedError
    span, given = cx.span(clause.type), cx.evaluate(clause.type)
    found = []
    for cls in given.items if isinstance(given, Items) else (given,):
        if not (isinstance(cls, Class) and _is_exception(cx, cls)):
            raise error_at(
                span, f"this is {describe(cls)}, which is no exception", "derive its class from Exception"
            )
        if variables.is_core(cls) and cls.name in subset.FAULTS:
            raise error_at(span, *subset.cannot_catch(cls.name))
        found.append(cls)
    return tuple(found)


def _is_exception(cx: Context, cls: Class) -> bool:
    return library.builtin_class(cx, "BaseException") in cls.lineage()


def _run_with_object(cx: Context, manager: Value, inside: Callable[[Value], None], span: Span) -> None:
    leave = methods.special(cx, manager, "__exit__", span)
    entered = leave and methods.call_special(cx, manager, "__enter__", span)
    if not (leave and entered):
        hint = "give its class __enter__ and __exit__, or use try and finally"
        raise error_at(span, f"this is {describe(manager)}, which cannot be used in a 'with'", hint)
    leave_normally = _bound_here(cx, partial(cx.call, leave, [NONE] * 3, span))
    back_here = cx.here()
    with block(cx, "with", span) as suppressed:

        def on_raise(exception: Instance) -> None:
            with back_here():
                is_swallowed = comparisons.truth(
                    cx, cx.call(leave, [exception.owner, exception, NONE], span), span
                )
                branch(cx, is_swallowed, span, partial(jump, cx, suppressed, span), lambda: None)

        with handled_by(cx, Cleanup(leave_normally, on_raise)):
            inside(entered)
        if cx.env.is_reachable:
            leave_normally()


def _throw(cx: Context, exception: Instance, span: Span) -> None:
    def stop() -> None:
        if library.builtin_class(cx, "SystemExit") in exception.owner.lineage():
            return _end_program(cx, span)
        detail = ""
        for piece, _ in text.pieces_of(cx, exception, span):
            if isinstance(piece, Number) and not is_real(piece):
                cx.emit(ir.Do(Effect.NOTE, (piece.expr,), cx.frame.user_call or span))
                detail += ir.BLANK
            else:
                detail += str(piece.value).replace(ir.BLANK, "") if isinstance(piece, Constant) else "..."
        cx.fail(ir.Fault.UNCAUGHT, span, f"{exception.owner.name}: {detail}".removesuffix(": "))

    raising.throw(cx, exception, span, stop)


def _end_program(cx: Context, span: Span) -> None:
    """A function that gets here is inlined, so this returns from the task."""
    cx.cache.exits.add(others := ir.Task("others", span))
    cx.emit(ir.Stop(others, span))
    cx.emit(ir.Return((), span))
    cx.env.is_reachable = False


def _is_library_error(node: ast.expr) -> TypeGuard[ast.Call]:
    return isinstance(node, ast.Call) and len(node.args) == 2


def _library_error(cx: Context, call: ast.Call, span: Span) -> None:
    """`raise ValueError(cause, hint)`: a build error if the call is sure to get here, else a failure."""
    cause, hint = (string_of(cx.evaluate(part)) or "" for part in call.args)
    name = last_name(call.func)
    is_python = cx.file.name in (*library.MODULES, library.FLOATS, "rcx._math")
    is_caught = is_python and raising.is_handled(cx, library.builtin_class(cx, name))
    if cx.guards == cx.frame.entry and not is_caught and (cx.is_setup or not is_python):
        raise error_at(span, cause, hint)
    fault = {
        "IndexError": ir.Fault.BAD_INDEX,
        "ZeroDivisionError": ir.Fault.ZERO_DIVISOR,
        "OverflowError": ir.Fault.FLOAT_OVERFLOW,
    }
    raising.throw_builtin(cx, name, fault.get(name, ir.Fault.BAD_VALUE), cause, span)


def _is_about_finals(cx: Context, test: ast.expr) -> bool:
    names = [node.id for node in ast.walk(test) if isinstance(node, ast.Name)]
    return bool(names) and all(variables.cell_named(cx, name).is_final for name in names)
