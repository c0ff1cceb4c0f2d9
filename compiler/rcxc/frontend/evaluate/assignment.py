"""Assignment to names, fields and items, and unpacking."""

import ast
from collections.abc import Callable
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.evaluate import (
    attributes,
    definitions,
    library,
    lists,
    methods,
    operators,
    ownership,
    reuse,
    sequences,
    slices,
    variables,
)
from rcxc.frontend.evaluate.numbers import in_order, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import NONE, ArrayList, Constant, Items, List, Value, parts


def assign(cx: Context, target: ast.expr, value: Value) -> None:
    span = cx.span(target)
    match target:
        case ast.Name():
            value = definitions.resolve_auto(cx, value, span)
            reuse.store(cx, variables.cell_named(cx, target.id), value, span)
        case ast.Attribute():
            value, owner = in_order(cx, span, [lambda: value, partial(cx.evaluate, target.value)])
            attributes.set_(cx, owner, target.attr, value, attributes.name_span(cx, target))
        case ast.Subscript():
            operands: list[Callable[[], Value]] = [
                partial(cx.evaluate, target.value),
                *slices.operands_of(cx, target.slice),
            ]
            value, container, *places = in_order(cx, span, [lambda: value, *operands])
            if isinstance(target.slice, ast.Slice):
                _assign_slice(cx, container, places, value, span)
            else:
                sequences.store_item(cx, container, places[0], value, span)
        case ast.Tuple() | ast.List():
            _unpack(cx, target, value)
        case _:
            raise error_at(span, "a starred name must stand among others", "write first, *rest = values")


def update(cx: Context, node: ast.AugAssign) -> None:
    """`x += 1` and its like: the target's parts are evaluated once."""
    target, span = node.target, cx.span(node)

    def updated(old: Value) -> Value:
        old, change = in_order(cx, span, [lambda: old, partial(cx.evaluate, node.value)])
        return operators.apply(cx, node.op, old, change, span, is_in_place=True)

    match target:
        case ast.Name():
            assign(cx, target, updated(variables.load_name(cx, target.id, cx.span(target))))
        case ast.Attribute():
            owner = stabilise(cx, cx.evaluate(target.value), span)
            where = attributes.name_span(cx, target)
            attributes.set_(
                cx, owner, target.attr, updated(attributes.get(cx, owner, target.attr, where)), where
            )
        case ast.Subscript(slice=ast.Slice()):
            raise error_at(span, "this operator cannot change a slice", "assign each item in a 'for' loop")
        case ast.Subscript():
            parts = slices.evaluate_all(cx, [target.value, target.slice], span)
            container, place = (stabilise(cx, part, span) for part in parts)
            value = updated(sequences.index(cx, container, place, cx.span(target)))
            sequences.store_item(cx, container, place, value, cx.span(target))


def delete(cx: Context, target: ast.expr) -> None:
    span = cx.span(target)
    assert isinstance(target, ast.Subscript)
    container, *places = in_order(
        cx, span, [partial(cx.evaluate, target.value), *slices.operands_of(cx, target.slice)]
    )
    if isinstance(target.slice, ast.Slice):
        _assign_slice(cx, container, places, Items(()), span)
    elif not methods.call_special(cx, container, "__delitem__", span, *places):
        cx.call(attributes.get(cx, container, "pop", span), places, span)


def _assign_slice(cx: Context, container: Value, bounds: list[Value], items: Value, span: Span) -> None:
    if not isinstance(container, List) or bounds[2] != NONE:
        raise error_at(
            span, "only a list's slice can be assigned, and with no step", "assign each item in a 'for' loop"
        )
    library.call_in(cx, library.LISTS, "_set_slice", span, container, *bounds[:2], items)


def _unpack(cx: Context, target: ast.Tuple | ast.List, value: Value) -> None:
    span, nodes = cx.span(target), list(target.elts)
    star = next((place for place, node in enumerate(nodes) if isinstance(node, ast.Starred)), None)
    if isinstance(value, ArrayList) and star is None and sequences.known_length(cx, value, span) is None:
        value = library.call_in(
            cx, library.LISTS, "_unpacked", span, value, Items(tuple(map(Constant, range(len(nodes)))))
        )
    items = list(parts(stabilise(cx, Items(sequences.items_of(cx, value, span)), span)))
    if star is not None and len(items) >= len(nodes) - 1:
        rest = slice(star, star + len(items) - len(nodes) + 1)
        nodes[star], items[rest] = vars(nodes[star])["value"], [lists.make(cx, items[rest], span)]
    if len(items) != len(nodes):
        message = f"there are {len(nodes)} names here, for {len(items)} values"
        raise error_at(span, message, "give one name for each value")
    for place, node in enumerate(nodes):
        with ownership.borrow(items[place + 1 :]):
            assign(cx, node, items[place])
