"""Running a function's body, in one of three ways.

- Folded: with constant arguments and no effects, the call is replaced by its result.
- Specialised: one IR function for each combination of build-time arguments. This is the usual way.
- Inlined: for the API, and for code that makes objects or needs its arguments at build time.
"""

import ast
from collections.abc import Callable
from contextlib import suppress

from rcxc.diagnostics import CompileError, Diagnostic, Span, error_at
from rcxc.frontend import limits, task_lifetimes
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.durations import require_short_times
from rcxc.frontend.evaluate import sequences, tagged_unions, variables
from rcxc.frontend.evaluate.branches import block, jump, take_jumps
from rcxc.frontend.evaluate.numbers import unrepresentable_in
from rcxc.frontend.state.cache import Specialisation
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Routine, Scope
from rcxc.frontend.state.errors import (
    AlreadyReportedError,
    LimitError,
    NotFoldableError,
    UnreachableError,
    not_static,
)
from rcxc.frontend.state.shapes import Keep, fill, is_plain_data, join_kinds, split
from rcxc.frontend.state.undoable import CallKey, Exit, Frame, Jump
from rcxc.frontend.state.values import (
    NONE,
    Constant,
    Function,
    Instance,
    Value,
    describe,
    function_name,
    is_static,
)
from rcxc.ir import nodes as ir

Values = dict[str, Value]


def invoke(cx: Context, function: Function, values: Values, span: Span) -> Value:
    for value in values.values():
        sequences.check_size(cx, value, span)
    key = function, tuple(split(cx, value, Keep.TUPLES)[0] for value in values.values())
    failures = cx.diagnostics.failures
    _check_call_stack(cx, key, span)
    try:
        with cx.state.override(call_stack=(*cx.state.call_stack, key)):
            result = _invoke(cx, key, values, span)
    except NotFoldableError:
        cx.cache.unfoldable.add(function.node)
        raise
    if cx.diagnostics.failures > failures:
        raise AlreadyReportedError
    return result


def _invoke(cx: Context, key: CallKey, values: Values, span: Span) -> Value:
    function, node = key[0], key[0].node
    file = function.scope.file
    if (
        cx.state.folding_since is not None
        or file.origin is Origin.CORE
        or isinstance(node, ast.Lambda)
        or node.name == "__init__"
        or file.facts.scopes[node].has_raise
        or key in cx.cache.must_inline
        or (cx.strategy.inline_setup and cx.is_setup)
    ):
        return inline(cx, function, values, span)
    if (folded := _fold(cx, function, values, span)) is not None:
        return folded

    def expanded(_: Exception) -> Value:
        cx.cache.must_inline.add(key)
        return inline(cx, function, values, span)

    return cx.attempt(lambda: _call(cx, key, values, span), expanded)


def _check_call_stack(cx: Context, key: CallKey, span: Span) -> None:
    name = key[0].name
    if key in cx.state.call_stack:
        hint = "write a 'while' loop instead: the brick has no stack"
        raise error_at(
            span, f"recursion is not supported: '{name}' is called while it is still running", hint
        )
    if len(cx.state.call_stack) >= limits.CALL_DEPTH:
        cx.abort_folding()
        message = f"calls are nested more than {limits.CALL_DEPTH} deep"
        raise LimitError(Diagnostic(cx.frame.user_call or span, message, "replace any recursion with a loop"))


def _frame(cx: Context, function: Function, span: Span) -> Frame:
    file = function.scope.file
    frame = Frame(Scope(file, file.facts.scopes[function.node], function.scope, cx.home()))
    if file.origin is not Origin.USER:
        # The API's code takes its caller's line, even in a library. Errors are shown at the user's call.
        is_outermost = cx.file.origin is Origin.USER
        frame.site = span
        frame.user_call = span if is_outermost else cx.frame.user_call
        frame.entry = cx.guards if is_outermost else cx.frame.entry
    return frame


def _run(cx: Context, node: ast.FunctionDef | ast.Lambda, on_return: Callable[[Value, Span], None]) -> bool:
    """The result says whether control can fall through the end."""
    cx.frame.on_return = on_return
    if isinstance(node, ast.Lambda):
        on_return(cx.evaluate(node.body), cx.span(node))
        return False
    cx.run(node.body)
    if falls_through := cx.env.is_reachable:
        on_return(NONE, cx.span(node))
    return falls_through


def inline(cx: Context, function: Function, values: Values, span: Span) -> Value:
    frame = _frame(cx, function, span)
    result = Cell("(result)", frame.scope.home)
    certain: list[Value] = []
    returned: list[tuple[Value, Span]] = []
    failures = cx.diagnostics.failures
    with cx.inside(frame):
        for name, value in values.items():
            variables.bind_parameter(cx, variables.cell_in(cx, frame.scope, name), value, span)
        with block(cx, function_name(function), span) as exit:

            def on_return(value: Value, where: Span) -> None:
                if exit.guards == cx.guards:
                    certain.append(value)
                else:
                    variables.store(cx, result, value, where)
                    returned.append((split(cx, value, Keep.TABLES)[0], where))
                jump(cx, exit, where)

            falls_through = _run(cx, function.node, on_return)
        if cx.diagnostics.failures > failures:
            raise AlreadyReportedError
        if not cx.env.is_reachable:
            raise UnreachableError
        if certain:
            return certain[0]
        if falls_through or not isinstance(cx.env.get(result), Binding):
            cx.diagnostics.wants_tags |= not falls_through and all(
                tagged_unions.can_tag(result, shape) for shape, _ in returned
            )
            _check_returns(cx, function, returned, falls_through)
        return variables.load(cx, result, span)


def _check_returns(
    cx: Context, function: Function, returned: list[tuple[Value, Span]], falls_through: bool
) -> None:
    first, first_span = returned[0]
    for other, span in returned:
        if other == first:
            continue
        if error := unrepresentable_in(cx, first, first_span) or unrepresentable_in(cx, other, span):
            raise error
        name = function_name(function)
        if falls_through and first != NONE:
            hint = "end it with a 'return' for the case that is left"
            raise error_at(returned[-1][1], f"'{name}' returns a value on only some paths", hint)
        if NONE in (first, other):
            message = f"'{name}' returns a value on only some paths"
            hint = "return a value on every path; a number such as -1 can stand for 'nothing'"
        else:
            second = "another" if describe(first) == describe(other) else describe(other)
            message = f"'{name}' returns {describe(first)} on line {first_span.line}, and {second} here"
            hint = "return one sort of value on every path; for objects, return an index into a tuple"
        raise not_static(first_span if first == NONE else span, message, hint)


def _fold(cx: Context, function: Function, values: Values, span: Span) -> Value | None:
    node = function.node
    is_affordable = node not in cx.cache.unfoldable and cx.cache.folding_steps < limits.FOLDING_STEPS
    if not (is_affordable and all(map(is_static, values.values()))) or _may_forget_to_return(node):
        return None
    roll_back, first_step = cx.state.savepoint(), cx.cache.steps
    cx.state.folding_since, cx.state.step_limit = (
        cx.env.checkpoint(),
        cx.cache.steps + limits.FOLDING_STEPS_PER_CALL,
    )
    try:
        # Any error here is found again, and reported, when the call is compiled instead.
        with suppress(NotFoldableError, CompileError, AlreadyReportedError, UnreachableError):
            result = inline(cx, function, values, span)
            if is_static(result):
                return Constant(result.value, is_literal=False) if isinstance(result, Constant) else result
    finally:
        cx.cache.folding_steps += cx.cache.steps - first_step
        cx.cache.steps = first_step
        roll_back()
    cx.cache.unfoldable.add(node)
    return None


def _may_forget_to_return(node: ast.FunctionDef | ast.Lambda) -> bool:
    """Folding follows one path, which would hide this mistake."""

    def always_returns(body: list[ast.stmt]) -> bool:
        match body[-1] if body else None:
            case ast.If() as last:
                return always_returns(last.body) and always_returns(last.orelse)
            case ast.Match() as last:
                is_total = isinstance(last.cases[-1].pattern, ast.MatchAs)
                return is_total and all(always_returns(case.body) for case in last.cases)
            case last:
                return isinstance(last, ast.Return)

    return isinstance(node, ast.FunctionDef) and not always_returns(node.body)


def _call(cx: Context, key: CallKey, values: Values, span: Span) -> Value:
    candidates = cx.cache.specialisations.setdefault(key, [])
    found = next((candidate for candidate in candidates if _still_applies(cx, candidate.routine)), None)
    if found is None:
        candidates.append(found := _specialise(cx, key, values, span))
    if found.has_errors:
        raise AlreadyReportedError
    _inherit_effects(cx, found.routine)
    numbers = [number for value in values.values() for number in split(cx, value, Keep.TUPLES)[1]]
    for parameter, number in zip(found.function.parameters, numbers, strict=True):
        cx.cache.kinds.write(parameter, number.kind)
    results = tuple(ir.Var("result", span) for _ in found.kinds)
    for result, kind in zip(results, found.kinds, strict=True):
        cx.cache.kinds.write(result, kind)
    call = ir.Call(found.function, tuple(number.expr for number in numbers), results, span)
    if found.routine.computes_times and any(isinstance(argument, ir.Const) for argument in call.arguments):
        require_short_times((call,), {})
    cx.emit(call)
    if found.result is None:
        # Never reached, but it tells every back end that nothing follows.
        cx.emit(ir.Loop(ir.Label("never"), ir.Const(1), (), (), span))
        cx.env.is_reachable = False
        raise UnreachableError
    return fill(found.result, map(cx.load, results))


def _still_applies(cx: Context, routine: Routine) -> bool:
    if routine.is_private and routine.task is not cx.routine.task:
        return False
    return all(cx.env.has_shape(cell, shape) for cell, shape in routine.reads.items())


def _inherit_effects(cx: Context, callee: Routine) -> None:
    """The callee's reads and writes become the caller's too."""
    caller = cx.routine
    caller.is_private |= callee.is_private
    caller.computes_times |= callee.computes_times
    caller.rely_on(callee)
    for cell in callee.writes:
        cx.env.forget_constant(cell)
        if cell.home.routine is not caller:
            caller.writes.add(cell)


def _specialise(cx: Context, key: CallKey, values: Values, span: Span) -> Specialisation:
    function = key[0]
    routine = Routine(cx.routine.task, is_function=True)
    failures = cx.diagnostics.failures
    parameters: list[ir.Var] = []
    with cx.writing(routine) as body, cx.inside(frame := _frame(cx, function, span)):
        where = cx.span(function.node)
        frame.entry = cx.guards
        for name, value in values.items():
            shape, numbers = split(cx, value, Keep.TUPLES)
            own = [ir.Var(name, where) for _ in numbers]
            for parameter, number in zip(own, numbers, strict=True):
                cx.cache.kinds.write(parameter, number.kind)
            parameters += own
            cell = variables.cell_in(cx, frame.scope, name)
            variables.bind_parameter(cx, cell, fill(shape, map(cx.load, own)), where, may_change=True)
        exit = Exit(ir.Label("return"), cx.env.checkpoint(), None)

        def on_return(value: Value, where: Span) -> None:
            shape, numbers = split(cx, value, Keep.TABLES)
            if not is_plain_data(cx, shape):
                raise not_static(where, f"{describe(value)} cannot be returned here", "return a number")
            cx.state.jumps.append(Jump(exit, {}, (shape, numbers, where)))
            cx.emit(ir.Return(tuple(number.expr for number in numbers), where))
            cx.env.is_reachable = False

        falls_through = _run(cx, function.node, on_return)
        returns = [taken.returned for taken in take_jumps(cx, exit) if taken.returned]
        if returns and cx.diagnostics.failures == failures:
            _check_returns(cx, function, [(shape, where) for shape, _, where in returns], falls_through)
    if falls_through:
        body.pop()
    is_sound = bool(returns) and cx.diagnostics.failures == failures
    columns = zip(*(numbers for _, numbers, _ in returns), strict=True) if is_sound else ()
    kinds = [join_kinds([number.kind for number in column]) for column in columns]
    compiled = ir.Function(routine_name(function, values), where, tuple(parameters), len(kinds), tuple(body))
    task_lifetimes.require_ended(cx, compiled, frame.scope.home.serial)
    return Specialisation(
        compiled, routine, returns[0][0] if returns else None, kinds, cx.diagnostics.failures > failures
    )


def routine_name(function: Function, values: Values) -> str:
    """A method is named after its object, which tells its copies apart."""
    receiver = next(iter(values.values()), None)
    if function.scope.defines and isinstance(receiver, Instance):
        return f"{receiver.name}.{function_name(function)}"
    return function.name
