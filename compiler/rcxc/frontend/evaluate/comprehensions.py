"""Comprehensions, and `list()`. The analysis has rewritten each comprehension as a generator function."""

import ast
from collections.abc import Sequence

from rcxc.diagnostics import Span
from rcxc.frontend import limits
from rcxc.frontend.analysis.scopes import ITERABLE
from rcxc.frontend.evaluate import (
    arithmetic,
    arrays,
    folding,
    iteration,
    library,
    lists,
    sequences,
    slices,
    variables,
)
from rcxc.frontend.evaluate.numbers import stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Cell
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.shapes import Keep, check_length, is_plain_data, split
from rcxc.frontend.state.undoable import Rows
from rcxc.frontend.state.values import (
    Choice,
    Constant,
    Function,
    Generator,
    Items,
    IteratorValue,
    StaticList,
    Value,
    is_static,
    parts,
)
from rcxc.ir import nodes as ir

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


def evaluate(cx: Context, node: Comprehension, span: Span) -> Value:
    source = stabilise(cx, slices.evaluate_iterable(cx, node.generators[0].iter), span)
    if isinstance(source, IteratorValue) and sequences.is_indexable(source.iterable):
        source = sequences.consume(cx, source, span)  # So that its length is known.
    function = Function("comprehension", cx.file.facts.comprehensions[node], cx.frame.scope, {}, cx.home())
    items = sequences.make_iterator(cx, Generator(function, Items((source,)), span))
    if isinstance(node, ast.GeneratorExp):
        return items
    if not isinstance(node, ast.ListComp):
        return library.call(cx, "dict" if isinstance(node, ast.DictComp) else "set", span, items)
    return collect(cx, items, span, node)


def collect(cx: Context, given: Value, span: Span, node: ast.ListComp | None = None) -> Value:
    """A new list: a table if all is constant, else arrays that a loop fills, else an item at a time."""
    iterable = sequences.consume(cx, given, span)
    key, rows = lists.key_and_rows(cx, node, span)
    length = _length(cx, iterable, span)
    check_length(length or 0, span)

    def all_items() -> Value:
        return Items(sequences.items_of(cx, sequences.make_iterator(cx, iterable), span))

    def unrolled(_: Exception | None = None) -> Value:
        element = frozenset([node.elt] if node else [])
        with cx.state.override(rows=Rows(element, (key, "rows"))):
            items = parts(all_items())
        return lists.make(
            cx, items, span, node, is_table=all(map(is_static, items)) and not _is_a_fill(items)
        )

    def looped() -> Value:
        is_fixed = bool(length) and not cx.lessons.has(key, Need.GROWTH)
        made = (
            arrays.allocate(cx, key, length, span, rows)
            if is_fixed
            else arrays.make_growing(cx, key, (), span)
        )
        count = Cell("place", cx.home(), (key, "place"))
        variables.store(cx, count, Constant(0), span)

        def take(item: Value) -> None:
            if is_fixed and not is_plain_data(cx, split(cx, item, Keep.ALL)[0]):
                raise sequences.unknown_length(span)
            if not is_fixed:
                return arrays.append(cx, made, item, span)
            arrays.write(cx, made, cx.state.turn or variables.load(cx, count, span), item, span)
            if not cx.state.turn:
                following = arithmetic.binary(
                    cx, ir.BinaryOp.ADD, variables.load(cx, count, span), Constant(1), span
                )
                variables.store(cx, count, following, span)

        iteration.for_each(cx, sequences.make_iterator(cx, iterable), span, take)
        return made

    if cx.state.folding_since is not None or isinstance(iterable, Items | StaticList | Choice) or length == 0:
        return unrolled()
    has_rows = node is not None and is_list_expression(node.elt)
    may_fold = not has_rows and folding.can_afford_table(cx)
    if constants := may_fold and folding.constant(cx, all_items, limits.FOLDING_STEPS_PER_TABLE):
        return lists.make(cx, parts(constants), span, node, is_table=not _is_a_fill(parts(constants)))
    if length and (has_rows or length <= lists.SHORT_LIST or cx.lessons.has(key, Need.SLOTS)):
        return unrolled()
    return cx.attempt(looped, unrolled)


def is_list_expression(node: ast.expr) -> bool:
    return isinstance(node, ast.ListComp) or is_list_display(node)


def is_list_display(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(op=ast.Mult()):
            return is_list_display(node.right) or is_list_display(node.left)
        case ast.BinOp(op=ast.Add()):
            return is_list_display(node.right) and is_list_display(node.left)
    return isinstance(node, ast.List)


def _is_a_fill(items: Sequence[Value]) -> bool:
    """One value throughout is no table, but the start of a list that will change."""
    return len(set(items)) == 1


def _length(cx: Context, iterable: Value, span: Span) -> int | None:
    if isinstance(iterable, Generator):
        match iterable.function.node:
            case ast.FunctionDef(body=[ast.For(ast.expr(), ast.Name(name), [ast.Expr(ast.Yield())])]) if (
                name == ITERABLE
            ):
                return sequences.known_length(
                    cx, sequences.as_sequence(cx, iterable.arguments.items[0], span), span
                )
    return sequences.known_length(cx, iterable, span)
