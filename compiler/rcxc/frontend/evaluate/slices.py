"""Subscripts, as they are written: an index, a slice, or the arguments of a type."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from rcxc.diagnostics import Span
from rcxc.frontend.analysis.scopes import last_name
from rcxc.frontend.evaluate import lists, sequences
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import expr_of, in_order, stabilise, string_of
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import NONE, Builtin, Choice, Class, Marker, Number, Value

# They only go through their argument, so a slice that is given to one need not be copied.
CONSUMERS = frozenset({"sum", "min", "max", "len", "any", "all", "sorted", "list", "enumerate", "zip"})
_TYPES = ("int", "bool", "float", "str", "tuple", "list", "type")


def evaluate_iterable(cx: Context, node: ast.expr) -> Value:
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return subscript(cx, node, is_copied=False)
    return cx.evaluate(node)


def subscript(cx: Context, node: ast.Subscript, is_copied: bool = True) -> Value:
    span, container = cx.span(node), cx.evaluate(node.value)
    if is_type(container):
        return container if isinstance(container, Class) else Marker.ANNOTATION
    container, *places = in_order(cx, span, [lambda: container, *operands_of(cx, node.slice)])
    if isinstance(container, Class) and string_of(places[0]) in container.members:
        return container.members[string_of(places[0]) or ""]
    if not isinstance(node.slice, ast.Slice):
        return sequences.index(cx, container, places[0], span, last_name(node.value) or "table")
    bounds = [
        Number(expr_of(cx, end, span)) if isinstance(end, Choice) else stabilise(cx, end, span)
        for end in places
    ]
    return distribute(
        cx, [container], span, lambda each: sequences.take_slice(cx, each, bounds, span, is_copied)
    )


def operands_of(cx: Context, index: ast.expr) -> list[Callable[[], Value]]:
    places = [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
    return [partial(cx.evaluate, place) if place else lambda: NONE for place in places]


def is_type(value: Value) -> bool:
    is_builtin_type = isinstance(value, Builtin) and value.name in _TYPES
    return is_builtin_type or value is Marker.ANNOTATION or (isinstance(value, Class) and not value.is_enum)


def evaluate_all(
    cx: Context, nodes: Sequence[ast.expr], span: Span, are_consumed: bool = False
) -> list[Value]:
    """Evaluate from left to right, and spread out the starred ones."""

    def operand(node: ast.expr) -> Value:
        if isinstance(node, ast.Starred):
            return lists.make_tuple(sequences.items_of(cx, evaluate_iterable(cx, node.value), span), span)
        return evaluate_iterable(cx, node) if are_consumed else cx.evaluate(node)

    values: list[Value] = []
    for node, value in zip(
        nodes, in_order(cx, span, [partial(operand, node) for node in nodes]), strict=True
    ):
        values += sequences.items_of(cx, value, span) if isinstance(node, ast.Starred) else [value]
    return values
