"""Expressions."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from math import isfinite

from rcxc.diagnostics import CompileError, Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.analysis.scopes import last_name
from rcxc.frontend.evaluate import (
    arithmetic,
    assignment,
    attributes,
    calls,
    comparisons,
    definitions,
    sequences,
    variables,
)
from rcxc.frontend.evaluate.branches import Condition, branch, distribute, fork, join_two
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    hint_for_number,
    in_order,
    is_zero_or_one,
    negation,
    numeric,
    reading_of,
    settle,
    truth_value,
)
from rcxc.frontend.state.context import AlreadyReportedError, Context
from rcxc.frontend.state.environment import Changes
from rcxc.frontend.state.values import (
    FALSE,
    NONE,
    TRUE,
    Builtin,
    Class,
    Constant,
    Function,
    Marker,
    Method,
    Number,
    Value,
    describe,
    function_name,
)
from rcxc.ir import nodes as ir

_UNARY = {ast.USub: ir.UnaryOp.NEGATE, ast.Invert: ir.UnaryOp.INVERT}


def evaluate(cx: Context, node: ast.expr) -> Value:
    span = cx.span(node)
    cx.step(span)
    match node:
        case ast.Name():
            return variables.load_name(cx, node.id, span)
        case ast.Constant(value=float() as number) if not isfinite(number):
            raise arithmetic.too_large(span)
        case ast.Constant(value=int() | float() | str() | None as value):
            return Constant(value)
        case ast.Attribute():
            return attributes.get(cx, evaluate(cx, node.value), node.attr, attribute_span(cx, node))
        case ast.Call():
            return calls.evaluate_call(cx, node)
    if subset.refusal(node):
        raise AlreadyReportedError
    match node:
        case ast.List() | ast.BinOp() if _is_list_display(node):
            return sequences.make_list(cx, _list_items(cx, node), span)
        case ast.BinOp():
            left, right = evaluate_all(cx, [node.left, node.right], span)
            if isinstance(node.op, ast.BitOr) and (_is_type(left) or _is_type(right)):
                return Marker.ANNOTATION
            return arithmetic.apply(cx, node.op, left, right, span)
        case ast.Compare() | ast.UnaryOp(op=ast.Not()):
            return truth_value(condition(cx, node).expr)
        case ast.UnaryOp():
            return distribute(cx, [evaluate(cx, node.operand)], span, partial(_unary, cx, node.op, span))
        case ast.BoolOp():
            return _short_circuit(cx, isinstance(node.op, ast.And), node.values, span)
        case ast.IfExp():
            return decide(cx, condition(cx, node.test), span, node.body, node.orelse)
        case ast.Subscript():
            return _subscript(cx, node, span)
        case ast.Tuple():
            return sequences.make_tuple(evaluate_all(cx, node.elts, span), span)
        case ast.NamedExpr():
            named = settle(cx, evaluate(cx, node.value), span)
            assignment.assign(cx, node.target, named)
            return named
        case ast.Lambda():
            return definitions.make_function(cx, node, "lambda")
        case ast.Constant():
            return Marker.ANNOTATION  # `...`
    raise error_at(
        span, "this is not supported here", "use it only among a call's arguments or a tuple's items"
    )


def evaluate_all(cx: Context, nodes: Sequence[ast.expr], span: Span) -> list[Value]:
    """Evaluate from left to right, and spread out the starred ones."""

    def operand(node: ast.expr) -> Value:
        if isinstance(node, ast.Starred):
            return sequences.make_tuple(sequences.items_of(cx, evaluate(cx, node.value), span), span)
        return evaluate(cx, node)

    values: list[Value] = []
    for node, value in zip(
        nodes, in_order(cx, span, [partial(operand, node) for node in nodes]), strict=True
    ):
        values += sequences.items_of(cx, value, span) if isinstance(node, ast.Starred) else [value]
    return values


def attribute_span(cx: Context, node: ast.Attribute) -> Span:
    """Just the name after the dot."""
    span = cx.span(node)
    if span.source is not cx.file.source or node.end_lineno is None or node.end_col_offset is None:
        return span
    return Span(
        span.source, node.end_lineno, max(0, node.end_col_offset - len(node.attr)), node.end_col_offset
    )


def condition(cx: Context, node: ast.expr) -> Condition:
    span = cx.span(node)
    match node:
        case ast.BoolOp() | ast.Compare() if subset.refusal(node):
            raise AlreadyReportedError
        case ast.UnaryOp(op=ast.Not()):
            inner = condition(cx, node.operand)
            return Condition(negation(inner.expr, span), inner.if_false, inner.if_true)
        case ast.BoolOp():
            result = condition(cx, node.values[0])
            for operand in node.values[1:]:
                result = combine(
                    cx, isinstance(node.op, ast.And), result, partial(condition, cx, operand), span
                )
            return result
        case ast.Compare():
            return _compare(cx, partial(evaluate, cx, node.left), node.ops, node.comparators, span)
    value = evaluate(cx, node)
    _check_testable(cx, value, node, span)
    return Condition(comparisons.truth(cx, value, span), {}, {})


def condition_or_guess(cx: Context, node: ast.expr) -> Condition:
    """After an error in a test, go on as if it could go either way, so as to check both."""
    try:
        return condition(cx, node)
    except (CompileError, AlreadyReportedError) as error:
        cx.recover(error)
        return Condition(ir.Load(ir.Var("unknown", cx.span(node))), {}, {})


def combine(
    cx: Context, is_and: bool, left: Condition, right: Callable[[], Condition], span: Span
) -> Condition:
    """`left and right()` or `left or right()`."""
    if isinstance(left.expr, ir.Const):
        return right() if bool(left.expr.value) == is_and else left
    certain: Changes = {}

    def go_on() -> Value:
        checkpoint = cx.flow.checkpoint()
        cx.flow.apply(left.if_true if is_and else left.if_false)
        second = right()
        certain.update(cx.flow.changes_since(checkpoint) | (second.if_true if is_and else second.if_false))
        return truth_value(second.expr)

    arms = fork(cx, [go_on, lambda: FALSE] if is_and else [lambda: TRUE, go_on])
    if arms[0].value == arms[1].value and not (arms[0].body or arms[1].body):
        # The outcome is certain, but the left side may still fail.
        settle(cx, Number(left.expr), span)
        return Condition(ir.Const(int(not is_and)), {}, {})
    expr = expr_of(cx, join_two(cx, left.expr, span, arms), span)
    return Condition(expr, certain, {}) if is_and else Condition(expr, {}, certain)


def decide(cx: Context, test: Condition, span: Span, then: ast.expr, otherwise: ast.expr) -> Value:
    def side(changes: Changes, node: ast.expr) -> Value:
        cx.flow.apply(changes)
        return evaluate(cx, node)

    return branch(
        cx, test.expr, span, partial(side, test.if_true, then), partial(side, test.if_false, otherwise)
    )


def _compare(
    cx: Context, first: Callable[[], Value], ops: list[ast.cmpop], operands: list[ast.expr], span: Span
) -> Condition:
    def second() -> Value:
        node = operands[0]
        if isinstance(ops[0], ast.In | ast.NotIn) and isinstance(node, ast.List) and len(ops) == 1:
            node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)  # It needs no storage.
        value = evaluate(cx, node)
        return settle(cx, value, span) if len(ops) > 1 else value

    left, right = in_order(cx, span, [first, second])
    link = Condition(comparisons.compare(cx, ops[0], left, right, span), {}, {})
    if len(ops) == 1:
        return link
    return combine(cx, True, link, partial(_compare, cx, lambda: right, ops[1:], operands[1:], span), span)


def _short_circuit(cx: Context, is_and: bool, nodes: list[ast.expr], span: Span) -> Value:
    left = evaluate(cx, nodes[0])
    if len(nodes) == 1:
        return left
    _check_testable(cx, left, nodes[0], cx.span(nodes[0]))
    if isinstance(left, Number) and is_zero_or_one(left.expr):
        test: ir.Expr = left.expr
        left = FALSE if is_and else TRUE
    else:
        left = settle(cx, left, span)
        test = comparisons.truth(cx, left, span)
    rest, kept = partial(_short_circuit, cx, is_and, nodes[1:], span), lambda: left
    return branch(cx, test, span, *((rest, kept) if is_and else (kept, rest)))


def _check_testable(cx: Context, value: Value, node: ast.expr, span: Span) -> None:
    name, reading = function_name(value), reading_of(value)
    if cx.file.origin is Origin.CORE and isinstance(node, ast.Call) and (name or reading):
        raise error_at(
            span, f"the condition gives {describe(value)}, so it is always true", hint_for_number(value)
        )
    if name and name == last_name(node) and not _may_be_callback(cx, value, node):
        raise error_at(
            span,
            f"'{name}' is a function, so this is always true",
            f"call it, with brackets: {ast.unparse(node)}()",
        )
    if reading and isinstance(node, ast.Name):
        cell = variables.cell_named(cx, node.id)
        if cell.is_permanent and variables.scope_of(cx, node.id).parent is None:
            message = f"'{node.id}' is {describe(value)}, so this is always true"
            cx.warn(span, message, f"read it: {node.id}.{reading}")


def _may_be_callback(cx: Context, value: Value, node: ast.expr) -> bool:
    """A parameter, variable or field might have held `None`, so testing it is fine."""
    function = value.function if isinstance(value, Method) else value
    if not isinstance(function, Function) or function.scope.file.origin is Origin.CORE:
        return False
    if not isinstance(node, ast.Name):
        return last_name(node) in cx.assigned_attributes
    home = variables.scope_of(cx, node.id)
    is_defined_there = home is function.scope or home.parent is None
    return not (is_defined_there and variables.cell_named(cx, node.id).is_once)


def _unary(cx: Context, op: ast.unaryop, span: Span, operand: Value) -> Value:
    if not isinstance(op, ast.UAdd):
        return arithmetic.unary(cx, _UNARY[type(op)], operand, span)
    if numeric(operand) is None:
        return Number(expr_of(cx, operand, span))
    return arithmetic.binary(cx, ir.BinaryOp.ADD, operand, Constant(0), span)


def _subscript(cx: Context, node: ast.Subscript, span: Span) -> Value:
    container = evaluate(cx, node.value)
    if _is_type(container):
        return container if isinstance(container, Class) else Marker.ANNOTATION
    is_slice = isinstance(node.slice, ast.Slice)
    places = (
        [node.slice.lower, node.slice.upper, node.slice.step]
        if isinstance(node.slice, ast.Slice)
        else [node.slice]
    )
    operands = [partial(evaluate, cx, place) if place else lambda: NONE for place in places]
    container, *bounds = in_order(cx, span, [lambda: container, *operands])
    if is_slice:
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
        return evaluate_all(cx, node.elts, span)
    assert isinstance(node, ast.BinOp)
    if isinstance(node.op, ast.Add):
        items = [settle(cx, item, span) for item in _list_items(cx, node.left)] + _list_items(cx, node.right)
        sequences.check_length(len(items), span)
        return items
    if _is_list_display(node.left):
        items = [settle(cx, item, span) for item in _list_items(cx, node.left)]
        return sequences.repeat(cx, items, evaluate(cx, node.right), span)
    times = evaluate(cx, node.left)
    return sequences.repeat(cx, _list_items(cx, node.right), times, span)
