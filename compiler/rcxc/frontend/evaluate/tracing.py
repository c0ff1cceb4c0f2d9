"""Traced builds, for the debugger and the profiler: the program logs its own lines and assignments."""

import ast
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from rcxc.diagnostics import CompileError, Span
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.analysis.scopes import parameters_of
from rcxc.frontend.evaluate import printing, text, variables
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell
from rcxc.frontend.state.errors import AlreadyReportedError
from rcxc.frontend.state.values import Function, Instance, Method, Value, class_of
from rcxc.ir import nodes as ir
from rcxc.options import Tracing
from rcxc.output import CALIBRATION, Line, Variable

_LOOPS = (ast.While, ast.For)
_CHANGING_METHODS = {name for kind in (list, dict, set, deque) for name in vars(kind)} - {
    "get",
    "count",
    "index",
}
_DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef, ast.Global, ast.Nonlocal)


def calibrate(cx: Context) -> None:
    for _ in range(2 if cx.inputs.tracing else 0):
        printing.log_line(cx, CALIBRATION, cx.main.task.span)


def end_of(cx: Context, task: ir.Task) -> None:
    if cx.inputs.tracing and cx.env.is_reachable:
        printing.log_line(cx, Line(_name_of(cx, task)), task.span)


def before(cx: Context, node: ast.stmt, body: list[ast.stmt], around: ast.stmt | None) -> None:
    """`node` is in `body`, which belongs to the statement `around`, or else to a function or a module."""
    if not _is_traced(cx, Tracing.LINES):
        return
    function, is_first = cx.frame.scope.facts.node, node is body[0]
    loop = around if is_first and isinstance(around, _LOOPS) and body is around.body else None
    if isinstance(loop, ast.For):
        _log_targets(cx, [loop.target], cx.span(loop))
    elif is_first and isinstance(function, ast.FunctionDef) and body is function.body:
        names = (each.arg for each in parameters_of(function) if each.arg != "self")
        _log_targets(cx, [ast.copy_location(ast.Name(name), function) for name in names], cx.span(function))
    is_comment = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if loop or not (is_comment or isinstance(node, _DECLARATIONS)):
        _log_line(cx, node, isinstance(node, _LOOPS), cx.span(loop).line if loop else 0)


def after(cx: Context, node: ast.stmt, body: list[ast.stmt], around: ast.stmt | None) -> None:
    if _is_traced(cx, Tracing.LINES):
        _log_targets(cx, list(_changed_by(cx, node)), cx.span(node))
        if node is body[-1] and isinstance(around, _LOOPS) and body is around.body:
            _log_line(cx, around)


def after_call(cx: Context, callee: Value) -> None:
    """The rest of the caller's line must not count as the callee's last."""
    function = callee.function if isinstance(callee, Method) else callee
    is_users = isinstance(function, Function) and function.scope.file.origin is Origin.USER
    if is_users and cx.frame.statement and _is_traced(cx, Tracing.LINES):
        _log_line(cx, cx.frame.statement, is_resumed=True)


def _is_traced(cx: Context, level: Tracing) -> bool:
    state = cx.state
    return (
        cx.inputs.tracing >= level
        and cx.file.origin is Origin.USER
        and cx.env.is_reachable
        and not (state.folding_since or state.is_printing or cx.frame.scope.defines)
    )


def _log_line(
    cx: Context, node: ast.stmt, enters_loop: bool = False, round_of: int = 0, is_resumed: bool = False
) -> None:
    span = cx.span(node)
    cx.routine.is_private = True  # Its lines name the task, so each task needs its own copy.
    line = Line(_name_of(cx, cx.routine.task), span.source.name, span.line, enters_loop, round_of, is_resumed)
    printing.log_line(cx, line, span)


def _name_of(cx: Context, task: ir.Task) -> str:
    """Tasks that one function makes are numbered."""
    namesakes = [each for each, _ in cx.cache.tasks.values() if each.name == task.name]
    return f"{task.name} {namesakes.index(task) + 1}" if task in namesakes[1:] else task.name


def _changed_by(cx: Context, node: ast.stmt) -> Iterator[ast.expr]:
    match node:
        case ast.Assign() | ast.Delete():
            yield from node.targets
        case ast.AugAssign() | ast.AnnAssign(value=ast.expr()):
            yield node.target
        case ast.While() | ast.For() if node in cx.file.facts.filling_loops:  # It may have run on the PC.
            for inner in node.body:
                yield from _changed_by(cx, inner)
    if isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Call):
        method = node.value.func
        if isinstance(method, ast.Attribute) and method.attr in _CHANGING_METHODS:
            yield method.value


def _log_targets(cx: Context, targets: list[ast.expr], span: Span) -> None:
    for target in targets if _is_traced(cx, Tracing.VARIABLES) else ():
        match target:
            case ast.Tuple(inner) | ast.List(inner):
                _log_targets(cx, list(inner), span)
            case ast.Starred(whole) | ast.Subscript(whole):
                _log_targets(cx, [whole], span)
            case ast.Name() | ast.Attribute(ast.Name()):
                _if_possible(cx, partial(_log_target, cx, target, span))


def _if_possible(cx: Context, log: Callable[[], None]) -> None:
    """What cannot be printed, such as a motor or a function, is not shown."""
    roll_back = cx.state.savepoint()
    try:
        with cx.state.override(is_printing=True, is_tracing=True, attempts=cx.state.attempts + 1):
            log()
    except (CompileError, AlreadyReportedError):
        roll_back()


def _log_target(cx: Context, target: ast.Name | ast.Attribute, span: Span) -> None:
    if isinstance(target, ast.Name):
        scope = variables.scope_of(cx, target.id)
        owner = getattr(scope.facts.node, "name", "" if scope.file.name == "__main__" else scope.file.name)
        _log_value(cx, Variable(owner, target.id), variables.load_name(cx, target.id, span), span)
    elif isinstance(instance := cx.evaluate(target.value), Instance) and target.attr in instance.fields:
        is_new = getattr(cx.frame.scope.facts.node, "name", "") == "__init__"  # It has no name yet.
        if not is_new:
            value = variables.load(cx, instance.fields[target.attr], span)
            _log_value(cx, Variable("", f"{_global_name(cx, instance)}.{target.attr}"), value, span)


def _log_value(cx: Context, variable: Variable, value: Value, span: Span) -> None:
    owner = class_of(value)
    if isinstance(value, Instance) and owner and owner.scope and owner.scope.file.origin is Origin.USER:
        for name, cell in list(value.fields.items()) if not variable.function else ():
            field = Variable("", f"{variable.name}.{name}")
            _if_possible(cx, partial(_log_field, cx, field, cell, span))
    else:
        printing.log_variable(cx, variable, text.pieces_of(cx, value, span, is_repr=True), span)


def _log_field(cx: Context, variable: Variable, cell: Cell, span: Span) -> None:
    pieces = text.pieces_of(cx, variables.load(cx, cell, span), span, is_repr=True)
    printing.log_variable(cx, variable, pieces, span)


def _global_name(cx: Context, instance: Instance) -> str:
    """That of the module's variable that holds it, or else of its class."""
    for scope in (cx.frame.scope.module, *(caller.scope.module for caller, _ in cx.state.call_stack)):
        for name, cell in scope.cells.items():
            if isinstance(state := cx.env.get(cell), Binding) and state.shape is instance:
                return name
    return instance.owner.name
