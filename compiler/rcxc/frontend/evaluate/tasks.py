"""Tasks. Each is compiled where it is first started, when the shapes that it reads are known."""

from contextlib import suppress

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis.scopes import parameters_of
from rcxc.frontend.evaluate import functions, tracing, variables
from rcxc.frontend.evaluate.arguments import Arguments, bind
from rcxc.frontend.evaluate.numbers import truth_value
from rcxc.frontend.evaluate.tagged_unions import MoreOptionsError
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Routine
from rcxc.frontend.state.errors import AlreadyReportedError, UnreachableError
from rcxc.frontend.state.values import Function, Method, TaskValue, Value, describe, is_static
from rcxc.ir import nodes as ir


def make(cx: Context, span: Span, target: Value) -> Value:
    if not (isinstance(target, Function | Method) and is_static(target)):
        raise error_at(
            span, f"task() needs a function, but is given {describe(target)}", "write @task above 'def'"
        )
    function = target.function if isinstance(target, Method) else target
    needed = [p.arg for p in parameters_of(function.node) if p.arg not in function.defaults]
    if len(needed) > bool(function.scope.defines):
        hint = "share values through variables, or make it a method and use fields"
        raise error_at(span, f"a task cannot have parameters such as '{needed[-1]}'", hint)
    cx.routine.is_private = True
    return TaskValue(target, cx.env.next_serial(), cx.home())


def start(cx: Context, span: Span, value: TaskValue) -> None:
    task, flag = _task_and_flag(cx, value, span)
    _set_flag(cx, flag, 1, span)
    cx.emit(ir.Start(task, span))
    while task not in cx.cache.started:
        try:
            _compile(cx, value, task, flag, span)
        except MoreOptionsError as more:
            variables.set_tagged(cx, more.cell, more.binding)
    for cell, shape in cx.cache.started[task].reads.items():
        if not cx.env.has_shape(cell, shape):
            present = variables.load(cx, cell, span)
            raise variables.shared_shape_error(cx, cell, shape, present, span)
    cx.routine.rely_on(cx.cache.started[task])
    cx.routine.computes_times |= cx.cache.started[task].computes_times


def stop(cx: Context, span: Span, value: TaskValue) -> None:
    task, flag = _task_and_flag(cx, value, span)
    # Before, since a task may stop itself; and after, since one that is just starting sets the flag too.
    _set_flag(cx, flag, 0, span)
    tracing.end_of(cx, task)
    cx.emit(ir.Stop(task, span))
    _set_flag(cx, flag, 0, span)


def running(cx: Context, span: Span, value: TaskValue) -> Value:
    _, flag = _task_and_flag(cx, value, span)
    assert flag is not None
    return truth_value(ir.Load(flag))


def _task_and_flag(cx: Context, value: TaskValue, span: Span) -> tuple[ir.Task, ir.Var | None]:
    cx.abort_folding()
    if value not in cx.cache.tasks:
        function, values = _call_of(cx, value, span)
        name, where = functions.routine_name(function, values), function.scope.file.span(function.node)
        flag = (
            ir.Var(f"{name}.running", where, is_global=True)
            if "running" in cx.inputs.mentioned_attributes
            else None
        )
        cx.cache.tasks[value] = ir.Task(name, where), flag
    return cx.cache.tasks[value]


def _call_of(cx: Context, value: TaskValue, span: Span) -> tuple[Function, dict[str, Value]]:
    target = value.target
    function, receivers = (target.function, [target.receiver]) if isinstance(target, Method) else (target, [])
    return function, bind(cx, function, Arguments(receivers), span)


def _set_flag(cx: Context, flag: ir.Var | None, value: int, span: Span) -> None:
    if flag is not None:
        cx.emit(ir.Assign(flag, ir.Const(value), span))


def _compile(cx: Context, value: TaskValue, task: ir.Task, flag: ir.Var | None, span: Span) -> None:
    routine = cx.cache.started[task] = Routine(task)
    afresh = cx.state.override(call_stack=(), inlined=(), attempts=0)
    unfinished, cx.cache.unfinished = cx.cache.unfinished, {}
    try:
        with afresh, cx.writing(routine) as body, suppress(UnreachableError, AlreadyReportedError):
            _set_flag(cx, flag, 1, task.span)
            functions.inline(cx, *_call_of(cx, value, span), task.span)
            tracing.end_of(cx, task)
            _set_flag(cx, flag, 0, task.span)
    except BaseException:
        del cx.cache.started[task]
        raise
    finally:
        cx.cache.unfinished = unfinished
    task.body = tuple(body)
    cx.cache.read_by_tasks.update(routine.reads)
    cx.cache.written_by_tasks.update(routine.writes)
