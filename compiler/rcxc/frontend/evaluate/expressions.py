"""Expressions."""

import ast
from functools import partial
from math import isfinite

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.evaluate import (
    arithmetic,
    assignment,
    attributes,
    calls,
    comprehensions,
    conditions,
    counting,
    definitions,
    iteration,
    library,
    lists,
    operators,
    sequences,
    slices,
    text,
    variables,
)
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import stabilise, string_of, truth_value, without_none
from rcxc.frontend.evaluate.text import Piece
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import AlreadyReportedError, not_static
from rcxc.frontend.state.shapes import check_length
from rcxc.frontend.state.undoable import Rows
from rcxc.frontend.state.values import NONE, Builtin, Class, Constant, Items, Marker, Value, is_static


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
        case ast.List() | ast.BinOp() if comprehensions.is_list_display(node):
            return _list_display(cx, node, span)
        case ast.BinOp():
            left, right = slices.evaluate_all(cx, [node.left, node.right], span)
            if isinstance(node.op, ast.BitOr) and (slices.is_type(left) or slices.is_type(right)):
                return _union_type(left, right)
            return operators.apply(cx, node.op, left, right, span)
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return truth_value(conditions.condition(cx, node).expr)
        case ast.UnaryOp():
            return distribute(
                cx,
                [without_none(cx, evaluate(cx, node.operand), span)],
                span,
                partial(operators.unary, cx, node.op, span),
            )
        case ast.BoolOp():
            return conditions.short_circuit(cx, isinstance(node.op, ast.And), node.values, span)
        case ast.IfExp():
            return conditions.if_expression(cx, node, span)
        case ast.Subscript():
            return slices.subscript(cx, node)
        case ast.Tuple():
            return lists.make_tuple(slices.evaluate_all(cx, node.elts, span), span)
        case ast.NamedExpr():
            named = stabilise(cx, evaluate(cx, node.value), span)
            assignment.assign(cx, node.target, named)
            return named
        case ast.JoinedStr():
            return _f_string(cx, node, span)
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            return comprehensions.evaluate(cx, node, span)
        case ast.Dict():
            return library.call(cx, "dict", span, _pairs(cx, node, span))
        case ast.Set():
            return library.call(
                cx, "set", span, lists.make_tuple(slices.evaluate_all(cx, node.elts, span), span)
            )
        case ast.Yield() if on_yield := cx.frame.on_yield:
            on_yield(evaluate(cx, node.value) if node.value else NONE, span)
            return NONE
        case ast.YieldFrom() if on_yield := cx.frame.on_yield:
            iteration.for_each(
                cx, slices.evaluate_iterable(cx, node.value), span, lambda item: on_yield(item, span)
            )
            return NONE
        case ast.Lambda():
            return definitions.make_function(cx, node, "lambda")
        case ast.Constant():
            return Marker.ANNOTATION  # `...`
    raise error_at(
        span, "this is not supported here", "use it only among a call's arguments or a tuple's items"
    )


def _union_type(left: Value, right: Value) -> Value:
    """`int | None` matters only to mypy, but `isinstance` takes `A | B`."""
    members = [*(left.items if isinstance(left, Items) else [left]), right]
    return (
        Items(tuple(members))
        if all(isinstance(each, Class | Builtin) for each in members)
        else Marker.ANNOTATION
    )


def _f_string(cx: Context, node: ast.JoinedStr, span: Span) -> Value:
    pieces: list[Piece] = []
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            value = stabilise(cx, evaluate(cx, part.value), span)
            if (spec := string_of(evaluate(cx, part.format_spec)) if part.format_spec else "") is None:
                raise not_static(
                    span, "a format must be known when the program is built", "use a constant width"
                )
            if part.conversion == ord("s"):
                value = text.make(cx, text.pieces_of(cx, value, span), span)
            pieces += text.pieces_of(cx, value, span, spec, part.conversion in (ord("r"), ord("a")))
        else:
            pieces.append((evaluate(cx, part), ""))
    return text.make(cx, pieces, span)


def _pairs(cx: Context, node: ast.Dict, span: Span) -> Items:
    pairs: list[Value] = []
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            pairs += sequences.items_of(
                cx, cx.call(attributes.get(cx, evaluate(cx, value), "items", span), [], span), span
            )
        else:
            pairs.append(Items(tuple(slices.evaluate_all(cx, [key, value], span))))
        pairs[-1:] = [stabilise(cx, pair, span) for pair in pairs[-1:]]
    return lists.make_tuple(pairs, span)


def _list_display(cx: Context, node: ast.expr, span: Span) -> Value:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and isinstance(node.left, ast.List):
        items = [stabilise(cx, item, span) for item in _list_items(cx, node.left)]
        if not is_static(times := evaluate(cx, node.right)):
            return library.call_in(cx, library.LISTS, "_repeated", span, Items(tuple(items)), times)
        return lists.make(cx, sequences.repeat(cx, items, times, span), span, node)
    rows = node.elts if isinstance(node, ast.List) else []
    if len(rows) <= counting.FEW_ITEMS or not all(map(comprehensions.is_list_expression, rows)):
        return lists.make(cx, _list_items(cx, node), span, node)
    with cx.state.override(rows=Rows(frozenset(rows), (cx.key_at(span), "rows"))):
        items = _list_items(cx, node)
    return lists.make(cx, items, span, node)


def _list_items(cx: Context, node: ast.expr) -> list[Value]:
    """The items of `[0] * 4 + [1]` and its like, with no storage for the lists on the way."""
    span = cx.span(node)
    if isinstance(node, ast.List):
        return slices.evaluate_all(cx, node.elts, span)
    assert isinstance(node, ast.BinOp)
    if isinstance(node.op, ast.Add):
        items = [stabilise(cx, item, span) for item in _list_items(cx, node.left)] + _list_items(
            cx, node.right
        )
        check_length(len(items), span)
        return items
    if comprehensions.is_list_display(node.left):
        items = [stabilise(cx, item, span) for item in _list_items(cx, node.left)]
        return sequences.repeat(cx, items, evaluate(cx, node.right), span)
    times = evaluate(cx, node.left)
    return sequences.repeat(cx, _list_items(cx, node.right), times, span)
