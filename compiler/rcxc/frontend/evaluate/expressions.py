"""Expressions."""

import ast
from functools import partial
from math import isfinite

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.scopes import last_name
from rcxc.frontend.evaluate import (
    arithmetic,
    assignment,
    attributes,
    calls,
    conditions,
    definitions,
    operators,
    sequences,
    variables,
)
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import in_order, stabilise, truth_value
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import AlreadyReportedError
from rcxc.frontend.state.values import NONE, Builtin, Class, Constant, Marker, Value


def evaluate(cx: Context, node: ast.expr) -> Value:
    span = cx.span(node)
    cx.charge(span)
    match node:
        case ast.Name():
            return variables.load_name(cx, node.id, span)
        case ast.Constant(value=float() as number) if not isfinite(number):
            raise arithmetic.too_large(span)
        case ast.Constant(value=int() | float() | str() | None as value):
            return Constant(value)
        case ast.Attribute():
            return attributes.get(cx, evaluate(cx, node.value), node.attr, attributes.name_span(cx, node))
        case ast.Call():
            return calls.evaluate_call(cx, node)
    if subset.refusal(node):
        raise AlreadyReportedError
    match node:
        case ast.List() | ast.BinOp() if _is_list_display(node):
            return sequences.make_list(cx, _list_items(cx, node), span)
        case ast.BinOp():
            left, right = sequences.evaluate_all(cx, [node.left, node.right], span)
            if isinstance(node.op, ast.BitOr) and (_is_type(left) or _is_type(right)):
                return Marker.ANNOTATION
            return operators.apply(cx, node.op, left, right, span)
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return truth_value(conditions.condition(cx, node).expr)
        case ast.UnaryOp():
            return distribute(
                cx, [evaluate(cx, node.operand)], span, partial(operators.unary, cx, node.op, span)
            )
        case ast.BoolOp():
            return conditions.short_circuit(cx, isinstance(node.op, ast.And), node.values, span)
        case ast.IfExp():
            return conditions.if_expression(cx, node, span)
        case ast.Subscript():
            return _subscript(cx, node, span)
        case ast.Tuple():
            return sequences.make_tuple(sequences.evaluate_all(cx, node.elts, span), span)
        case ast.NamedExpr():
            named = stabilise(cx, evaluate(cx, node.value), span)
            assignment.assign(cx, node.target, named)
            return named
        case ast.Lambda():
            return definitions.make_function(cx, node, "lambda")
        case ast.Constant():
            return Marker.ANNOTATION  # `...`
    raise error_at(
        span, "this is not supported here", "use it only among a call's arguments or a tuple's items"
    )


def _subscript(cx: Context, node: ast.Subscript, span: Span) -> Value:
    container = evaluate(cx, node.value)
    if _is_type(container):
        return container if isinstance(container, Class) else Marker.ANNOTATION
    index = node.slice
    places = [index.lower, index.upper, index.step] if isinstance(index, ast.Slice) else [index]
    operands = [partial(evaluate, cx, place) if place else lambda: NONE for place in places]
    container, *bounds = in_order(cx, span, [lambda: container, *operands])
    if isinstance(index, ast.Slice):
        return sequences.take_slice(cx, container, bounds, span)
    return sequences.index(cx, container, bounds[0], span, last_name(node.value) or "table")


def _is_type(value: Value) -> bool:
    is_builtin_type = isinstance(value, Builtin) and value.name in ("int", "bool", "float", "tuple", "list")
    return is_builtin_type or value is Marker.ANNOTATION or (isinstance(value, Class) and not value.is_enum)


def _is_list_display(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(op=ast.Mult()):
            return _is_list_display(node.right) or _is_list_display(node.left)
        case ast.BinOp(op=ast.Add()):
            return _is_list_display(node.right) and _is_list_display(node.left)
    return isinstance(node, ast.List)


def _list_items(cx: Context, node: ast.expr) -> list[Value]:
    """The items of `[0] * 4 + [1]` and its like, with no storage for the lists on the way."""
    span = cx.span(node)
    if isinstance(node, ast.List):
        return sequences.evaluate_all(cx, node.elts, span)
    assert isinstance(node, ast.BinOp)
    if isinstance(node.op, ast.Add):
        items = [stabilise(cx, item, span) for item in _list_items(cx, node.left)] + _list_items(
            cx, node.right
        )
        sequences.check_length(len(items), span)
        return items
    if _is_list_display(node.left):
        items = [stabilise(cx, item, span) for item in _list_items(cx, node.left)]
        return sequences.repeat(cx, items, evaluate(cx, node.right), span)
    times = evaluate(cx, node.left)
    return sequences.repeat(cx, _list_items(cx, node.right), times, span)
