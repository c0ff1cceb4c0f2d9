"""`while` and `for`: an IR loop where possible, and otherwise unrolled."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from rcxc.diagnostics import CompileError, Span
from rcxc.frontend import limits, task_lifetimes
from rcxc.frontend.durations import require_short_times
from rcxc.frontend.evaluate import conditions, counting, sequences, variables
from rcxc.frontend.evaluate.branches import Condition, block, join_jumps, take_jumps
from rcxc.frontend.evaluate.numbers import negation, numeric
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Changes, Unusable, join, without_constant
from rcxc.frontend.state.errors import AlreadyReportedError, NotStaticError, UnreachableError
from rcxc.frontend.state.shapes import check_length
from rcxc.frontend.state.undoable import Exit
from rcxc.frontend.state.values import ArrayList, Constant, Range, Value
from rcxc.ir import nodes as ir


@dataclass
class LoopBody:
    """Of a `for`, a `while` or a built-in."""

    span: Span
    run: Callable[[], None]
    enter: Callable[[Value], None] = lambda item: None
    otherwise: Callable[[], None] | None = None
    names: Collection[str] = ()  # The variables that it assigns.
    counter_name: str = "index"
    table_name: str = "table"

    @classmethod
    def of(cls, cx: Context, node: ast.While | ast.For) -> "LoopBody":
        otherwise = partial(cx.run, node.orelse) if node.orelse else None
        return cls(
            cx.span(node),
            partial(cx.run, node.body),
            otherwise=otherwise,
            names=cx.file.facts.loop_names[node],
        )


@dataclass
class _LoopHeader:
    test: Callable[[], Condition]
    begin_iteration: Callable[[], None]
    step: ir.Body
    runs_at_least_once: bool
    is_counted: bool = False
    turn: Value | None = None


def run_while(cx: Context, node: ast.While) -> None:
    body = LoopBody.of(cx, node)

    def iterations(need: Exception | None) -> Iterator[Callable[[], None]]:
        for _ in range(limits.UNROLLED_ITERATIONS if need else limits.FOLDING_STEPS_PER_CALL):
            test = conditions.condition(cx, node.test).expr
            if test == ir.Const(0):
                return
            if not isinstance(test, ir.Const):
                break
            yield lambda: None
        cx.abort_folding()
        assert need is not None
        raise need

    if cx.state.folding_since is not None:
        return unroll(cx, body, iterations(None))
    first = _first_test(cx, node.test)
    if first == 0:
        return cx.run(node.orelse)
    header = _LoopHeader(
        partial(conditions.condition_or_guess, cx, node.test), lambda: None, (), first is not None
    )
    if first is None or isinstance(node.test, ast.Constant):
        return _loop(cx, body, header)
    _compact_or_unrolled(
        cx, body, partial(_loop, cx, body, header), lambda need: unroll(cx, body, iterations(need))
    )


def run_indexed(cx: Context, iterable: Value, body: LoopBody, span: Span) -> None:
    """Go through anything that has a length and an item at each place."""

    def turns() -> Iterator[Callable[[], None]]:
        place = 0
        while place < (count := sequences.known_length(cx, iterable, span) or 0):
            check_length(count if cx.state.folding_since is None else place, span)
            turn = Constant(place, is_literal=False)
            yield lambda: body.enter(sequences.item_at(cx, iterable, turn, span))  # noqa: B023 (called at once)
            place += 1

    def unrolled(_: Exception | None = None) -> None:
        unroll(cx, body, turns())

    def counted() -> None:
        counter = counting.count_over(cx, iterable, body.counter_name, body.table_name, span)
        test, is_counted = Condition(counter.more), bool(length)
        header = _LoopHeader(
            lambda: test,
            lambda: body.enter(counter.item()),
            counter.step,
            is_counted,
            is_counted,
            counter.place,
        )
        _loop(cx, body, header)

    length = sequences.known_length(cx, iterable, span)
    if length is None:
        counted()
    elif cx.state.folding_since is not None or length == 0 or not counting.can_count(cx, iterable, span):
        unrolled()
    elif length > limits.UNROLLED_ITERATIONS and isinstance(iterable, Range | ArrayList):
        counted()
    else:
        _compact_or_unrolled(cx, body, counted, unrolled)


def _compact_or_unrolled(
    cx: Context, body: LoopBody, compact: Callable[[], None], unrolled: Callable[[NotStaticError], None]
) -> None:
    def checked() -> None:
        known, start = _known_numbers(cx, body.names), len(cx.state.body)
        compact()
        if cx.routine.computes_times:
            require_short_times(cx, tuple(cx.state.body[start:]), known)

    cx.attempt(checked, unrolled)


def _known_numbers(cx: Context, names: Iterable[str]) -> dict[ir.Var, int]:
    states = (cx.env.get(variables.cell_named(cx, name)) for name in sorted(names))
    return {
        state.variables[0]: number
        for state in states
        if isinstance(state, Binding)
        and state.constant
        and isinstance(number := numeric(state.constant), int)
    }


def _first_test(cx: Context, test: ast.expr) -> int | None:
    """The test's value on entry, if that is known and can be found without effects."""
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(test)):
        return None
    roll_back, messages = cx.state.savepoint(), cx.diagnostics.messages
    earlier = len(messages)
    try:
        with cx.capture() as effects:
            first = conditions.condition(cx, test).expr
    except (CompileError, AlreadyReportedError, UnreachableError) as error:
        if isinstance(error, NotStaticError) and cx.state.attempts:
            raise
        return None
    finally:
        roll_back()
        messages[earlier:] = [each for each in messages[earlier:] if each.severity == "error"]
    return int(first.value != 0) if isinstance(first, ir.Const) and not effects else None


def unroll(cx: Context, body: LoopBody, iterations: Iterable[Callable[[], None]]) -> None:
    failures = cx.diagnostics.failures
    with block(cx, "loop", body.span) as leave:
        for turn, begin_iteration in enumerate(iterations):
            cx.charge(body.span)
            with (
                block(cx, "turn", body.span) as again,
                cx.state.override(loop_exits=(leave, again), turn=Constant(turn)),
            ):
                begin_iteration()
                body.run()
            if not cx.env.is_reachable or cx.diagnostics.failures > failures:
                break
        if body.otherwise:
            body.otherwise()


def _loop(cx: Context, body: LoopBody, header: _LoopHeader) -> None:
    """Iterate to a fixed point: assume each variable's state at the head, and widen it by the back edge."""
    for name in sorted(body.names):
        cx.env.forget_constant(variables.cell_named(cx, name))
    while True:
        roll_back = cx.state.savepoint()
        widenings = _try_loop(cx, body, header)
        if not widenings:
            return
        roll_back()
        cx.env.apply(widenings)


def _try_loop(cx: Context, code: LoopBody, header: _LoopHeader) -> Changes:
    span, label, top, handlers = code.span, ir.Label("loop"), cx.env.checkpoint(), len(cx.state.handlers)
    leave = Exit(ir.Label("search") if code.otherwise else label, top, None, ir.Break, handlers)
    again = Exit(label, top, None, ir.Continue, handlers)
    earlier_jumps = len(cx.state.jumps)
    try:
        with cx.conditionally(top.serial, header.is_counted):
            with cx.capture() as testing:
                test = header.test()
            at_end = cx.env.changes_since(top) | test.if_false
            with cx.capture() as body:
                cx.env.apply(test.if_true)
                with cx.state.override(loop_exits=(leave, again), turn=header.turn):
                    try:
                        header.begin_iteration()
                        code.run()
                    except UnreachableError:
                        cx.env.is_reachable = False
            join_jumps(cx, again)
            iteration = (*testing, ir.If(test.expr, tuple(body), (ir.Break(label, span),), span))
            task_lifetimes.require_ended(cx, ir.Loop(label, ir.Const(1), iteration, (), span), top.serial)
    except Exception:
        for exit in (leave, again):
            take_jumps(cx, exit)
        raise
    has_back_edge = cx.env.is_reachable
    back_edge = cx.env.changes_since(top) if has_back_edge else {}
    cx.env.undo(top)
    if widenings := _widenings(cx, back_edge, top.serial):
        return widenings

    cx.charge_items(sum(cell.is_volatile for cell in back_edge) * (len(cx.state.jumps) - earlier_jumps), span)
    for cell, state in back_edge.items():
        if cell.home.serial < top.serial:
            cx.env.set(cell, without_constant(join([cx.env.get(cell), state])))
            for jump in cx.state.jumps[earlier_jumps:] if cell.is_volatile else ():
                if not jump.returned:
                    jump.changes[cell] = without_constant(jump.changes.get(cell) or cx.env.get(cell) or state)
        if header.runs_at_least_once and cell not in at_end:
            at_end[cell] = without_constant(state)
    leave.checkpoint = cx.env.checkpoint()._replace(serial=top.serial)

    # A loop that is sure to be entered and has no back edge can be left only by a jump.
    is_endless = (
        test.expr.value != 0
        if isinstance(test.expr, ir.Const)
        else header.runs_at_least_once and not has_back_edge
    )
    if testing and not is_endless:
        testing.append(ir.If(negation(test.expr, span), (ir.Break(label, span),), (), span))
    loop = ir.Loop(
        label, ir.Const(1) if testing or is_endless else test.expr, (*testing, *body), header.step, span
    )
    cx.env.apply(at_end)
    cx.env.is_reachable = not is_endless
    with cx.capture() as otherwise:
        if code.otherwise:
            code.otherwise()
    if join_jumps(cx, leave) and code.otherwise:
        cx.emit(ir.Block(leave.label, (loop, *otherwise), span))
    else:
        cx.state.body += [loop, *otherwise]
    return {}


def _widenings(cx: Context, back_edge: Changes, serial: int) -> Changes:
    widenings: Changes = {}
    for cell, state in back_edge.items():
        assumed = cx.env.get(cell)
        if cell.home.serial > serial:
            continue
        joined = join([assumed, state])
        if isinstance(assumed, Binding):
            if (
                isinstance(joined, Unusable)
                or (joined.shape, joined.variables, bool(joined.wide))
                != (assumed.shape, assumed.variables, bool(assumed.wide))
                or (joined.constant != assumed.constant and not cell.is_volatile)
            ):
                widenings[cell] = joined
        elif assumed is None and cell.is_assumed_unbound:
            widenings[cell] = joined
    return widenings
