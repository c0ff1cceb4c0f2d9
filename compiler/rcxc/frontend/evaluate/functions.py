"""Running a function's body, in one of three ways.

- Folded: with constant arguments and no effects, the call is replaced by its result.
- Specialised: one IR function for each combination of build-time arguments. This is the usual way.
- Inlined: for the API, and for code that makes objects or needs its arguments at build time.

A recursion is inlined if build-time values end it soon. Otherwise it is specialised, where the target allows.
"""

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rcxc.diagnostics import Diagnostic, Span
from rcxc.frontend import limits, task_lifetimes
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.durations import require_short_times
from rcxc.frontend.evaluate import folding, library, ownership, raising, sequences, variables
from rcxc.frontend.evaluate.branches import block, jump, take_jumps
from rcxc.frontend.evaluate.coercion import coerce, fits
from rcxc.frontend.evaluate.numbers import is_real, stabilise, unrepresentable_in
from rcxc.frontend.state.cache import Specialisation
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Cell, Routine, Scope
from rcxc.frontend.state.errors import (
    AlreadyReportedError,
    LimitError,
    NotFoldableError,
    NotStaticError,
    UnboundedRecursionError,
    UnreachableError,
    not_static,
)
from rcxc.frontend.state.shapes import (
    Keep,
    as_float,
    check_size,
    fill,
    holes_in,
    is_plain_data,
    join_kinds,
    labels_in,
    split,
)
from rcxc.frontend.state.undoable import CallKey, Exit, Frame, Jump
from rcxc.frontend.state.unification import is_portable, unify
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Columns,
    Constant,
    Function,
    Generator,
    Instance,
    Items,
    Key,
    Number,
    StaticList,
    Value,
    describe,
    function_name,
    is_static,
    options_of,
    parts,
)
from rcxc.ir import nodes as ir

Values = dict[str, Value]
Returned = tuple[Value, list[Number], Span]  # The shape, and the numbers that fill it.


def invoke(cx: Context, function: Function, values: Values, span: Span) -> Value:
    for value in values.values():
        check_size(cx, value, span)
    if function.scope.file.facts.scopes[function.node].is_generator:
        arguments = Items(tuple(stabilise(cx, value, span) for value in values.values()))
        return sequences.make_iterator(cx, Generator(function, arguments, span, function.is_context_manager))
    failures = cx.diagnostics.failures
    try:
        result = _bounding_recursion(cx, function, span, partial(_invoke, cx, function, values, span))
    except NotFoldableError:
        if function.scope.file.origin is not Origin.CORE and all(map(is_static, values.values())):
            cx.cache.unfoldable.add(function.node)
        raise
    if cx.diagnostics.failures > failures:
        raise AlreadyReportedError
    return result


def resume(
    cx: Context, generator: Generator, values: Values, on_yield: Callable[[Value, Span], None]
) -> None:
    """Run a generator to its end."""
    function, span = generator.function, generator.span

    def run() -> Value:
        with _entering(cx, _key(cx, function, values), span):
            return inline(cx, function, values, span, on_yield)

    _bounding_recursion(cx, function, span, run, can_have_stack=False)


def _bounding_recursion(
    cx: Context, function: Function, span: Span, run: Callable[[], Value], can_have_stack: bool = True
) -> Value:
    """The outermost call of a function answers for a recursion that cannot be inlined."""
    node, capabilities = function.node, cx.inputs.capabilities
    if function.scope.file.origin is Origin.CORE or any(
        other.node is node for other, _ in cx.state.call_stack
    ):
        return run()
    roll_back, must_inline = cx.state.savepoint(), cx.cache.must_inline.copy()
    cx.cache.first_steps[node] = cx.cache.steps
    try:
        return run()
    except UnboundedRecursionError as error:
        if error.node is not node:
            raise
        cycle = error.cycle
    roll_back()
    if not cycle <= cx.cache.in_cycles:
        cx.cache.in_cycles |= cycle
        return _bounding_recursion(cx, function, span, run, can_have_stack)
    if capabilities.has_recursion and can_have_stack and node not in cx.cache.recursive:
        cx.cache.recursive.add(node)
        cx.cache.must_inline = must_inline
        return _bounding_recursion(cx, function, span, run)
    message = f"the depth of the recursion in '{function.name}' is not known when the program is built"
    hint = f"write a loop, or bound it by a constant of less than {limits.CALL_DEPTH}"
    if can_have_stack and capabilities.roomier:
        hint += f"; or use --target {' or '.join(capabilities.roomier)}, with a stack"
    raise not_static(cx.frame.user_call or span, message, hint)


def _unbounded(cx: Context, node: ast.AST) -> Exception:
    callers = [each for each, _ in cx.state.call_stack if each.scope.file.origin is not Origin.CORE]
    return UnboundedRecursionError(node, [caller.node for caller in callers])


def _invoke(cx: Context, function: Function, values: Values, span: Span) -> Value:
    node, file = function.node, function.scope.file
    if is_recursive := node in cx.cache.recursive and cx.state.folding_since is None:
        folded = _fold(cx, function, values, span)
        values = {name: _generalised(cx, value) for name, value in values.items()}
    key = _key(cx, function, values)
    with _entering(cx, key, span):
        if is_recursive:
            return folded or _call(cx, key, values, span)
        if function.is_shared and cx.state.folding_since is None:
            values = {name: _generalised(cx, value) for name, value in values.items()}
            return _call(cx, _key(cx, function, values), values, span)
        if file.name in library.MODULES and (folded := _fold(cx, function, values, span)):
            return folded
        if _must_inline(cx, key):
            return inline(cx, function, values, span)
        if (folded := _fold(cx, function, values, span)) is not None:
            return folded

        def expanded(_: Exception) -> Value:
            cx.cache.must_inline.add(key)
            return inline(cx, function, values, span)

        return cx.attempt(lambda: _call(cx, key, values, span), expanded)


def _key(cx: Context, function: Function, values: Values) -> CallKey:
    return function, tuple(split(cx, value, _keep(cx, function))[0] for value in values.values())


def _keep(cx: Context, function: Function) -> Keep:
    return Keep.TABLES if function.node in cx.cache.recursive else Keep.TUPLES


def _generalised(cx: Context, value: Value) -> Value:
    """A constant float would give each call a function of its own."""
    return (is_real(value) and as_float(cx, value)) or value


def _must_inline(cx: Context, key: CallKey) -> bool:
    node, file = key[0].node, key[0].scope.file
    # A recursive function's own lists and variables are saved at each call, so no other may use them.
    is_in_recursion = cx.routine.is_private and any(
        each.routine is cx.routine and caller.node in cx.cache.recursive
        for (caller, _), each in cx.cache.unfinished.items()
    )
    return (
        cx.state.folding_since is not None
        or file.origin is Origin.CORE
        or isinstance(node, ast.Lambda)
        or node.name in ("__init__", "__post_init__")
        or (file.origin is Origin.LIBRARY and file.facts.scopes[node].has_raise)
        or key in cx.cache.must_inline
        or node in cx.cache.in_cycles
        or (cx.strategy.inline_setup and cx.is_setup)
        or is_in_recursion
    )


@contextmanager
def _entering(cx: Context, key: CallKey, span: Span) -> Iterator[None]:
    node, stack = key[0].node, cx.state.call_stack
    if len(stack) >= limits.CALL_DEPTH:
        cx.abort_folding()
        depths = Counter(
            function.node for function, _ in stack if function.scope.file.origin is not Origin.CORE
        )
        if repeated := next((each for each, depth in depths.items() if depth > 1), None):
            raise _unbounded(cx, repeated)
        message = f"calls are nested more than {limits.CALL_DEPTH} deep"
        raise LimitError(Diagnostic(cx.frame.user_call or span, message, "do more in each function"))
    if key in stack and cx.inputs.capabilities.has_recursion and cx.state.folding_since is None:
        spent = cx.cache.steps - cx.cache.first_steps.get(node, cx.cache.steps)
        is_function = not key[0].scope.file.facts.scopes[node].is_generator
        if spent > limits.INLINED_RECURSION_STEPS and is_function and node not in cx.cache.recursive:
            raise _unbounded(cx, node)
    with cx.state.override(call_stack=(*stack, key)):
        yield


def _frame(cx: Context, function: Function, key: Key, span: Span) -> Frame:
    file = function.scope.file
    frame = Frame(Scope(file, file.facts.scopes[function.node], function.scope, cx.home(), key))
    frame.handlers, frame.is_context_manager = len(cx.state.handlers), function.is_context_manager
    frame.is_proved_safe = function.is_shared or (file.origin is Origin.CORE and cx.frame.is_proved_safe)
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
        on_return(Constant(None, origin=cx.span(node)), cx.span(node))
    return falls_through


def inline(
    cx: Context,
    function: Function,
    values: Values,
    span: Span,
    on_yield: Callable[[Value, Span], None] | None = None,
) -> Value:
    exact = function, tuple(split(cx, value, Keep.ALL)[0] for value in values.values())
    if exact in cx.state.inlined and function.scope.file.origin is not Origin.CORE:
        cx.abort_folding()
        raise _unbounded(cx, function.node)
    if cx.state.folding_since is not None and exact in cx.cache.folded:
        return cx.cache.folded[exact]
    with cx.state.override(inlined=(*cx.state.inlined, exact)), ownership.borrow(values.values()):
        result = _inline(cx, function, values, span, on_yield)
    is_pure = function.scope.parent is None and not (on_yield or cx.state.folds_outer_cells)
    if (
        cx.state.folding_since is not None
        and is_pure
        and all(isinstance(v, Constant) for v in (result, *exact[1]))
    ):
        cx.cache.folded[exact] = result
    return result


def _inline(
    cx: Context,
    function: Function,
    values: Values,
    span: Span,
    on_yield: Callable[[Value, Span], None] | None,
) -> Value:
    frame = _frame(cx, function, (cx.key_at(span), function.node), span)
    frame.on_yield = on_yield
    result = Cell("(result)", frame.scope.home, (frame.scope.key, "(result)"))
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
                elif not on_yield:
                    variables.store(cx, result, value, where, is_parameter=True)
                    returned.append((split(cx, value, Keep.TABLES)[0], where))
                jump(cx, exit, where)

            _run(cx, function.node, on_return)
        if cx.diagnostics.failures > failures:
            raise AlreadyReportedError
        if not cx.env.is_reachable:
            raise UnreachableError
        if not returned and not certain:
            return NONE
        try:
            value = certain[-1] if certain else variables.load(cx, result, span)
        except NotStaticError as error:
            raise _mixed_returns(cx, function, returned) or error from None
    list(ownership.held_by(value))  # A closure that is returned keeps the variables alive.
    ownership.release(cx, frame.scope)
    return value


def _mixed_returns(cx: Context, function: Function, returned: list[tuple[Value, Span]]) -> Exception | None:
    (first, first_span), name = returned[0], function_name(function)
    for other, span in returned:
        if other == first:
            continue
        if error := unrepresentable_in(cx, first, first_span) or unrepresentable_in(cx, other, span):
            return error
        second = "another" if describe(first) == describe(other) else describe(other)
        message = f"'{name}' returns {describe(first)} on line {first_span.line}, and {second} here"
        hint = "return one sort of value on every path; make a list once, and return that from each"
        return not_static(span, message, hint)
    return None


def _fold(cx: Context, function: Function, values: Values, span: Span) -> Value | None:
    node, is_library = function.node, function.scope.file.origin is Origin.CORE
    budget = limits.FOLDING_STEPS_IN_ALL if is_library else limits.FOLDING_STEPS
    if cx.state.folding_since is not None or node in cx.cache.unfoldable or cx.cache.folding_steps >= budget:
        return None
    if not all(map(is_static, values.values())) or (not is_library and _may_forget_to_return(node)):
        return None
    result = folding.constant(cx, partial(inline, cx, function, values, span), limits.FOLDING_STEPS_PER_CALL)
    if result is None and not is_library:
        cx.cache.unfoldable.add(node)
    return Constant(result.value, is_literal=False) if isinstance(result, Constant) else result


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
    candidates = cx.cache.specialisations.get(key, [])
    found = next((candidate for candidate in candidates if _still_applies(cx, candidate.routine)), None)
    if found is None and key in cx.cache.unfinished:
        if key[0].node not in cx.cache.recursive:
            raise not_static(span, f"'{key[0].name}' is called while it is still running", "write a loop")
        found = cx.cache.unfinished[key]
        found.is_recursive = True
    elif found is None:
        found = _specialise(cx, key, values, span)
        cx.cache.specialisations[key] = [*cx.cache.specialisations.get(key, []), found]
    if found.has_errors:
        raise AlreadyReportedError
    _require_unhandled(cx, key[0], found.routine, span)
    _inherit_effects(cx, found.routine)
    numbers = [number for value in values.values() for number in split(cx, value, _keep(cx, key[0]))[1]]
    for parameter, number in zip(found.function.parameters, numbers, strict=True):
        cx.cache.kinds.write(parameter, number.kind)
    results = tuple(ir.Var("result", span) for _ in found.kinds)
    for result, kind in zip(results, found.kinds, strict=True):
        cx.cache.kinds.write(result, kind)
    call = ir.Call(found.function, tuple(number.expr for number in numbers), results, span)
    if found.routine.computes_times and any(isinstance(argument, ir.Const) for argument in call.arguments):
        require_short_times(cx, (call,), {})
    cx.emit(call)
    if found.result is None:
        # Never reached, but it tells every back end that nothing follows.
        cx.emit(ir.Loop(ir.Label("never"), ir.Const(1), (), (), span))
        cx.env.is_reachable = False
        raise UnreachableError
    return fill(found.result, map(cx.load, results))


def _require_unhandled(cx: Context, function: Function, callee: Routine, span: Span) -> None:
    raised = [
        cls
        for cls in callee.raises
        if cls.name == "SystemExit" or raising.is_handled(cx, cls, by_cleanup=True)
    ]
    for cls in raised + [cls for cls in callee.failures if raising.is_handled(cx, cls)]:
        message = f"{cls.name} cannot be handled outside '{function.name}', which is recursive"
        raise not_static(span, message, "return a value that reports the problem")


def _still_applies(cx: Context, routine: Routine) -> bool:
    if routine.is_private and routine.task is not cx.routine.task:
        return False
    return all(cx.env.has_shape(cell, shape) for cell, shape in routine.reads.items())


def _inherit_effects(cx: Context, callee: Routine) -> None:
    """The callee's reads and writes become the caller's too."""
    caller = cx.routine
    caller.is_private |= callee.is_private
    caller.computes_times |= callee.computes_times
    caller.raises |= callee.raises
    caller.failures |= callee.failures
    caller.changed_lists |= callee.changed_lists
    if caller is callee:
        return
    caller.rely_on(callee)
    for cell in callee.writes:
        cx.env.forget_constant(cell)
        if cell.home.routine is not caller:
            caller.writes.add(cell)


def _specialise(cx: Context, key: CallKey, values: Values, span: Span) -> Specialisation:
    """Write the body again until its returns agree with each other, and with what its own calls assumed."""
    function, where = key[0], key[0].scope.file.span(key[0].node)
    routine, failures = Routine(cx.routine.task, is_function=True), cx.diagnostics.failures
    parameters: dict[str, list[ir.Var]] = {}
    for (name, value), shape in zip(values.items(), key[1], strict=True):
        parameters[name] = [ir.Var(name + label, where) for label in labels_in(shape)]
        for parameter, number in zip(parameters[name], split(cx, value, _keep(cx, function))[1], strict=True):
            cx.cache.kinds.write(parameter, number.kind)
    compiled = ir.Function(
        routine_name(function, values), where, tuple(p for own in parameters.values() for p in own)
    )
    made = cx.cache.unfinished[key] = Specialisation(compiled, routine, None, [])

    def assumptions() -> object:
        effects = routine.reads, routine.writes, routine.raises, routine.failures, routine.changed_lists
        return made.result, made.kinds, *map(len, effects)

    try:
        while True:
            before, others = assumptions(), cx.cache.specialisations.copy()
            returns = _write_body(cx, key, made, parameters, span)
            made.has_errors = cx.diagnostics.failures > failures
            if made.has_errors:
                return made
            if _settle_result(cx, function, made, returns) and (
                not made.is_recursive or assumptions() == before
            ):
                return made
            if made.is_recursive:
                cx.cache.specialisations = others
    except BaseException:
        if made.is_recursive:
            cx.cache.specialisations = others
        raise
    finally:
        del cx.cache.unfinished[key]


def _write_body(
    cx: Context, key: CallKey, made: Specialisation, parameters: dict[str, list[ir.Var]], span: Span
) -> list[Returned]:
    function = key[0]
    scope_key = function.node, *map(_lasting_key, key[1])
    with cx.writing(made.routine) as body, cx.inside(frame := _frame(cx, function, scope_key, span)):
        frame.entry = cx.guards
        for (name, own), shape in zip(parameters.items(), key[1], strict=True):
            cell = variables.cell_in(cx, frame.scope, name)
            variables.bind_parameter(
                cx, cell, fill(shape, map(cx.load, own)), cx.span(function.node), may_change=True
            )
        exit = Exit(ir.Label("return"), cx.env.checkpoint(), None)

        def on_return(value: Value, where: Span) -> None:
            shape, numbers = split(cx, value, Keep.TABLES)
            if not is_plain_data(cx, shape):
                raise not_static(
                    where, f"{describe(value)} cannot be returned here", "return a number or a tuple"
                )
            if made.result and shape != made.result and fits(cx, value, made.result):
                shape, numbers = made.result, coerce(cx, value, made.result, where)
            cx.state.jumps.append(Jump(exit, {}, (shape, numbers, where)))
            cx.emit(ir.Return(tuple(number.expr for number in numbers), where))
            cx.env.is_reachable = False

        falls_through = _run(cx, function.node, on_return)
        returns = [taken.returned for taken in take_jumps(cx, exit) if taken.returned]
    if falls_through and isinstance(body[-1], ir.Return) and not body[-1].values:
        body.pop()
    made.function.body = tuple(body)
    task_lifetimes.require_ended(cx, made.function, frame.scope.home.serial)
    return returns


def _settle_result(cx: Context, function: Function, made: Specialisation, returns: list[Returned]) -> bool:
    """Says whether every return already has the shape that holds them all."""
    shapes = list(dict.fromkeys([*filter(None, [made.result]), *(shape for shape, _, _ in returns)]))
    if len(shapes) > 1:
        unified = unify(cx, shapes)
        if unified is None or unified == made.result or len(options_of(unified)) > limits.CHAIN_LENGTH:
            raise _mixed_returns(cx, function, [(shape, where) for shape, _, where in returns]) or not_static(
                returns[0][2],
                f"'{function.name}' returns ever new sorts of value",
                "return a number or a tuple",
            )
        made.result, made.kinds = unified, [hole.kind for hole in holes_in(unified)]
    elif returns:
        columns = zip(*(numbers for _, numbers, _ in returns), strict=True)
        made.result, made.kinds = (
            shapes[0],
            [join_kinds([number.kind for number in column]) for column in columns],
        )
    made.function.result_count = len(made.kinds)
    return len(shapes) <= 1


def _lasting_key(shape: Value) -> object:
    """What tells this argument from others, in every run of the translation."""
    match shape:
        case Instance(key=key) | ArrayList(Columns(key)) | StaticList(edits=Cell(key=key)):
            return key
        case Function(node=node):
            return node
    return shape if is_portable(shape) else (type(shape), *map(_lasting_key, parts(shape)))


def routine_name(function: Function, values: Values) -> str:
    """A method is named after its object, which tells its copies apart."""
    receiver = next(iter(values.values()), None)
    if function.scope.defines and isinstance(receiver, Instance):
        return f"{receiver.name}.{function_name(function)}"
    return function.name
