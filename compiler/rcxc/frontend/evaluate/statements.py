"""Statements."""

import ast
from collections.abc import Callable
from functools import partial

from rcxc.diagnostics import CompileError, Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import canonical_name
from rcxc.frontend.evaluate import (
    assignment,
    attributes,
    conditions,
    defines,
    definitions,
    exceptions,
    folding,
    imports,
    iteration,
    loops,
    patterns,
    tracing,
    variables,
)
from rcxc.frontend.evaluate.branches import branch, jump, unwind
from rcxc.frontend.evaluate.numbers import stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Changes, Problem, Unusable
from rcxc.frontend.state.errors import AlreadyReportedError, UnreachableError
from rcxc.frontend.state.values import NONE, Generator, IteratorValue, Module, TaskValue, Value, function_name


def run_body(cx: Context, body: list[ast.stmt], certain: Changes | None = None) -> None:
    cx.env.apply(certain or {})
    frame = cx.frame
    for place, node in enumerate(body):
        if not cx.env.is_reachable:
            break
        outer, frame.statement = frame.statement, node
        try:
            tracing.before(cx, node, body, outer)
            if frame.is_context_manager:
                with exceptions.resuming(cx, [node], body[place + 1 :]):
                    _run(cx, node)
            else:
                _run(cx, node)
            tracing.after(cx, node, body, outer)
        except UnreachableError:
            cx.env.is_reachable = False
        except (CompileError, AlreadyReportedError) as error:
            cx.recover(error)
            _poison_targets(cx, node)
        finally:
            frame.statement = outer


def _run(cx: Context, node: ast.stmt) -> None:
    span = cx.span(node)
    cx.charge(span)
    if subset.refusal(node):
        raise AlreadyReportedError
    match node:
        case ast.Expr():
            _evaluate_for_effect(cx, node.value)
        case ast.Assign():
            value = cx.evaluate(node.value)
            value = definitions.resolve_auto(
                cx, stabilise(cx, value, span) if len(node.targets) > 1 else value, span
            )
            for target in node.targets:
                assignment.assign(cx, target, value)
        case ast.AnnAssign() if node.value:
            assignment.assign(cx, node.target, defines.value_of(cx, node, node.value))
        case ast.AugAssign():
            assignment.update(cx, node)
        case ast.If():
            test = conditions.condition_or_guess(cx, node.test)
            then, otherwise = (node.body, test.if_true), (node.orelse, test.if_false)
            branch(cx, test.expr, span, partial(run_body, cx, *then), partial(run_body, cx, *otherwise))
        case ast.While() | ast.For():
            run = (
                partial(loops.run_while, cx, node)
                if isinstance(node, ast.While)
                else partial(iteration.run_for, cx, node)
            )
            if node not in cx.file.facts.filling_loops or not folding.run_loop(cx, run, span):
                run()
        case ast.Match():
            patterns.run_match(cx, node)
        case ast.Return() if cx.frame.on_return:
            _return(cx, cx.evaluate(node.value) if node.value else NONE, cx.frame.on_return, span)
        case ast.Break() | ast.Continue() if cx.state.loop_exits:
            jump(cx, cx.state.loop_exits[isinstance(node, ast.Continue)], span)
        case ast.Return() | ast.Break() | ast.Continue():
            raise AlreadyReportedError
        case ast.FunctionDef() | ast.ClassDef():
            definitions.define(cx, node)
        case ast.Import() | ast.ImportFrom():
            _import(cx, node)
        case ast.Assert():
            exceptions.run_assert(cx, node)
        case ast.Raise():
            exceptions.run_raise(cx, node)
        case ast.Try():
            exceptions.run_try(cx, node)
        case ast.With():
            exceptions.run_with(cx, node.items, node.body)
        case ast.Delete():
            for target in node.targets:
                assignment.delete(cx, target)


def _return(cx: Context, value: Value, on_return: Callable[[Value, Span], None], span: Span) -> None:
    kept = cx.frame.handlers
    if len(cx.state.handlers) > kept:
        value = stabilise(cx, value, span)
        unwind(cx, kept)
    if cx.env.is_reachable:
        with cx.state.override(handlers=cx.state.handlers[:kept]):
            on_return(value, span)


def _evaluate_for_effect(cx: Context, node: ast.expr) -> None:
    value, span = cx.evaluate(node), cx.span(node)
    if isinstance(node, ast.Name | ast.Attribute) and (function_name(value) or isinstance(value, TaskValue)):
        ending = ".start()" if isinstance(value, TaskValue) else "()"
        raise error_at(
            span, "this does nothing, because it is not called", f"write {ast.unparse(node)}{ending}"
        )
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
        cx.warn(span, "this comparison has no effect", "to assign, write one =")
    if (
        isinstance(value, IteratorValue)
        and isinstance(value.iterable, Generator)
        and isinstance(node, ast.Call)
    ):
        cx.warn(
            span, "this does nothing: a generator runs only as it is used", "use it in a 'for' or a 'with'"
        )
    stabilise(cx, value, span)  # It may fail.


def _poison_targets(cx: Context, node: ast.stmt) -> None:
    """What a failed statement would have assigned must not cause errors of its own."""
    pending: list[ast.AST] = [node]
    while pending:
        match inner := pending.pop():
            case ast.Name(ctx=ast.Store()):
                name = inner.id
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                name = inner.name
            case ast.alias():
                name = inner.asname or inner.name.partition(".")[0]
            case _:
                pending += [] if isinstance(inner, ast.Lambda) else ast.iter_child_nodes(inner)
                continue
        cx.env.set(variables.cell_named(cx, name), Unusable(Problem.REPORTED))


def _import(cx: Context, node: ast.Import | ast.ImportFrom) -> None:
    span = cx.span(node)
    if isinstance(node, ast.Import):
        for alias in node.names:
            module = imports.load_module(cx, canonical_name(cx.inputs.files, alias.name), span)
            top = alias.name.partition(".")[0]
            named = (
                module
                if alias.asname
                else imports.load_module(cx, canonical_name(cx.inputs.files, top), span)
            )
            variables.store(cx, variables.cell_named(cx, alias.asname or top), named, span)
        return
    name = cx.file.absolute_name(node)
    if name is None:
        raise error_at(
            span, "this file is in no package, so a relative import cannot work", "leave out the dots"
        )
    module = imports.load_module(cx, canonical_name(cx.inputs.files, name), span)
    for alias in node.names:
        for wanted in imports.public_names(cx, module) if alias.name == "*" else [alias.name]:
            cx.charge(span)
            value = attributes.get(cx, module, wanted, cx.span(alias))
            cell = variables.cell_named(cx, alias.asname or wanted)
            if alias.name == "*" and (wanted in cx.frame.scope.facts.bindings or cell.is_permanent):
                cell.is_once = cell.is_permanent = False
            cell.is_final |= cell.is_once and _is_final(module, wanted)
            variables.store(cx, cell, value, span)


def _is_final(module: Module, name: str) -> bool:
    return module.scope is not None and name in module.scope.cells and module.scope.cells[name].is_final
