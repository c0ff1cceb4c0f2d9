"""Assignment to names, fields and items, and unpacking."""

import ast
from functools import partial

from rcxc.diagnostics import error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import attributes, definitions, operators, sequences, variables
from rcxc.frontend.evaluate.numbers import in_order, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Problem, Unusable
from rcxc.frontend.state.values import Instance, Items, Value


def assign(cx: Context, target: ast.expr, value: Value) -> None:
    span = cx.span(target)
    match target:
        case ast.Name():
            value = definitions.resolve_auto(cx, value, span)
            variables.store(cx, variables.cell_named(cx, target.id), value, span)
        case ast.Attribute():
            value, owner = in_order(cx, span, [lambda: value, partial(cx.evaluate, target.value)])
            attributes.set_(cx, owner, target.attr, value, attributes.name_span(cx, target))
        case ast.Subscript():
            operands = [partial(cx.evaluate, node) for node in (target.value, _index_of(cx, target))]
            value, container, place = in_order(cx, span, [lambda: value, *operands])
            if isinstance(value, Instance) and isinstance(target.value, ast.Name):
                # The store below is an error. Poison the list, so that later uses of its items add no more.
                cx.env.set(variables.cell_named(cx, target.value.id), Unusable(Problem.REPORTED))
            sequences.store_item(cx, container, place, value, span)
        case ast.Tuple() | ast.List():
            _unpack(cx, target, value)
        case _:
            raise error_at(span, "a starred target would be a new list", advice.FIXED_LISTS)


def update(cx: Context, node: ast.AugAssign) -> None:
    """`x += 1` and its like: the target's parts are evaluated once."""
    target, span = node.target, cx.span(node)

    def updated(old: Value) -> Value:
        old, change = in_order(cx, span, [lambda: old, partial(cx.evaluate, node.value)])
        return operators.apply(cx, node.op, old, change, span)

    match target:
        case ast.Name():
            assign(cx, target, updated(variables.load_name(cx, target.id, cx.span(target))))
        case ast.Attribute():
            owner = stabilise(cx, cx.evaluate(target.value), span)
            where = attributes.name_span(cx, target)
            attributes.set_(
                cx, owner, target.attr, updated(attributes.get(cx, owner, target.attr, where)), where
            )
        case ast.Subscript():
            parts = sequences.evaluate_all(cx, [target.value, _index_of(cx, target)], span)
            container, place = (stabilise(cx, part, span) for part in parts)
            value = updated(sequences.index(cx, container, place, cx.span(target)))
            sequences.store_item(cx, container, place, value, cx.span(target))


def _index_of(cx: Context, target: ast.Subscript) -> ast.expr:
    if isinstance(target.slice, ast.Slice):
        raise error_at(
            cx.span(target), "assigning to a slice is not supported", "assign each item in a 'for' loop"
        )
    return target.slice


def _unpack(cx: Context, target: ast.Tuple | ast.List, value: Value) -> None:
    span = cx.span(target)
    items = sequences.items_of(cx, value, span)
    if starred := [node for node in target.elts if isinstance(node, ast.Starred)]:
        return assign(cx, starred[0], value)  # Which refuses it.
    if len(items) != len(target.elts):
        message = f"there are {len(target.elts)} names here, for {len(items)} values"
        raise error_at(span, message, "give one name for each value")
    stable = sequences.items_of(cx, stabilise(cx, Items(items), span), span)
    for node, item in zip(target.elts, stable, strict=True):
        assign(cx, node, item)
