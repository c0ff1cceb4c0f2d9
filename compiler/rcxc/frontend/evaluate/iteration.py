"""`for`, over anything. A generator is fused with its loop: the loop's body is written at each `yield`."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis.scopes import last_name, parameters_of
from rcxc.frontend.evaluate import (
    arithmetic,
    assignment,
    comparisons,
    functions,
    loops,
    ownership,
    sequences,
    slices,
    variables,
)
from rcxc.frontend.evaluate.branches import block, branch, distribute, jump
from rcxc.frontend.evaluate.loops import LoopBody
from rcxc.frontend.evaluate.numbers import stabilise, without_none
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Cell
from rcxc.frontend.state.errors import AlreadyReportedError, UnreachableError
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import check_length
from rcxc.frontend.state.undoable import Cleanup, Handler
from rcxc.frontend.state.values import (
    ArrayList,
    Columns,
    Constant,
    Enumerated,
    Generator,
    Items,
    Value,
    Window,
    Zipped,
    parts,
)
from rcxc.ir import nodes as ir

OnItem = Callable[[Value], None]


def run_for(cx: Context, node: ast.For) -> None:
    body = LoopBody.of(cx, node)
    body.enter = partial(assignment.assign, cx, node.target)
    body.counter_name = node.target.id if isinstance(node.target, ast.Name) else "index"
    body.table_name = last_name(node.iter) or "table"
    run_over(cx, slices.evaluate_iterable(cx, node.iter), body, cx.span(node.iter))


def run_over(cx: Context, given: Value, body: LoopBody, span: Span) -> None:
    def over(option: Value) -> None:
        iterable = sequences.consume(cx, option, span)
        with ownership.borrow([iterable]), _watching_slices(cx, iterable):
            if sequences.is_indexable(iterable):
                loops.run_indexed(cx, iterable, body, span)
            else:
                _run_fused(cx, iterable, body, span)

    distribute(cx, [without_none(cx, stabilise(cx, given, span), span)], span, over)


def for_each(cx: Context, iterable: Value, span: Span, on_item: OnItem) -> None:
    run_over(cx, iterable, LoopBody(span, lambda: None, on_item), span)
    if not cx.env.is_reachable:
        raise UnreachableError


def unrolled_items(cx: Context, iterable: Value, span: Span) -> tuple[Value, ...]:
    """The items of a generator, if it is sure to give just these."""
    items: list[Value] = []
    guards, failures = cx.guards, cx.diagnostics.failures

    def take(item: Value) -> None:
        if cx.guards != guards:
            raise sequences.unknown_length(span)
        items.append(stabilise(cx, item, span))
        check_length(len(items), span)

    for_each(cx, sequences.make_iterator(cx, iterable), span, take)
    if cx.diagnostics.failures > failures:
        raise AlreadyReportedError
    return tuple(items)


def run_generator(cx: Context, generator: Generator, on_item: OnItem) -> None:
    back_here, outer = cx.here(), cx.state.handlers

    def on_yield(item: Value, span: Span) -> None:
        own = cx.state.handlers[len(outer) :]
        if not generator.is_context_manager:  # What the loop's body raises only closes the generator.
            own = tuple(_on_closing(handler) for handler in own)
        with back_here(), cx.state.override(handlers=outer + own):
            on_item(item)
        if not cx.env.is_reachable:
            raise UnreachableError

    names = (parameter.arg for parameter in parameters_of(generator.function.node))
    functions.resume(cx, generator, dict(zip(names, generator.arguments.items, strict=True)), on_yield)


def _on_closing(handler: Handler) -> Cleanup:
    close = handler.on_jump if isinstance(handler, Cleanup) else None
    return Cleanup(close, close and (lambda exception: close()))


def _run_fused(cx: Context, iterable: Value, body: LoopBody, span: Span) -> None:
    with block(cx, "loop", body.span) as leave:

        def on_item(item: Value) -> None:
            with block(cx, "turn", body.span) as again, cx.state.override(loop_exits=(leave, again)):
                body.enter(item)
                body.run()

        _produce(cx, iterable, on_item, span)
        if body.otherwise:
            body.otherwise()


def _produce(cx: Context, iterable: Value, on_item: OnItem, span: Span) -> None:
    if isinstance(iterable, Generator):
        return run_generator(cx, iterable, on_item)
    if not isinstance(iterable, Enumerated | Zipped):
        raise sequences.not_a_sequence(iterable, span)
    count = Cell("count", cx.home(), (cx.key_at(span), "count"))
    variables.store(cx, count, iterable.start if isinstance(iterable, Enumerated) else Constant(0), span)

    def counted(make: Callable[[Value, Value], Value], after: Callable[[], None], item: Value) -> None:
        on_item(make(stabilise(cx, variables.load(cx, count, span), span), item))
        if cx.env.is_reachable:
            following = arithmetic.binary(
                cx, ir.BinaryOp.ADD, variables.load(cx, count, span), Constant(1), span
            )
            variables.store(cx, count, following, span)
            after()

    if isinstance(iterable, Enumerated):
        return _produce(
            cx, iterable.iterable, partial(counted, lambda *pair: Items(pair), lambda: None), span
        )
    sources = iterable.iterables.items
    [(lead, generator), *others] = [
        pair for pair in enumerate(sources) if not sequences.is_indexable(pair[1])
    ]
    if others:
        raise error_at(span, "zip() can take only one generator", "put list() round the others")
    with block(cx, "zip", span) as done:

        def stop_at_end_of(some: Sequence[Value]) -> None:
            """Those before the generator are asked first, so that it does not run once too often."""
            if some:
                length = sequences.length(cx, Zipped(Items(tuple(some))), span)
                is_over = comparisons.order(
                    cx, ir.Relation.GREATER_EQUAL, variables.load(cx, count, span), length, span
                )
                branch(cx, is_over, span, partial(jump, cx, done, span), lambda: None)
            if not cx.env.is_reachable:
                raise UnreachableError

        def row(place: Value, item: Value) -> Value:
            item = stabilise(cx, item, span)
            stop_at_end_of(sources[lead + 1 :])
            return Items(
                tuple(
                    item if n == lead else sequences.item_at(cx, each, place, span)
                    for n, each in enumerate(sources)
                )
            )

        stop_at_end_of(sources[:lead])
        _produce(cx, generator, partial(counted, row, partial(stop_at_end_of, sources[:lead])), span)


@contextmanager
def _watching_slices(cx: Context, iterable: Value) -> Iterator[None]:
    """A slice is not copied, unless the loop changes its list."""
    watched = set(_windows_in(iterable))
    changed = cx.routine.changed_lists
    earlier = changed & watched
    changed -= watched
    try:
        yield
        for columns in changed & watched:
            cx.restart_with(columns.key, Need.COPY)
    finally:
        changed |= earlier


def _windows_in(iterable: Value) -> Iterator[Columns]:
    if isinstance(iterable, Window) and isinstance(iterable.iterable, ArrayList):
        yield iterable.iterable.columns
    for part in parts(iterable):
        yield from _windows_in(part)
