"""Tests, and the expressions that branch: `and`, `or`, `if`-`else` and chained comparisons."""

import ast
from collections.abc import Callable
from functools import partial

from rcxc.diagnostics import CompileError, Span, error_at
from rcxc.frontend.analysis import subset
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.analysis.scopes import last_name
from rcxc.frontend.evaluate import comparisons, variables
from rcxc.frontend.evaluate.branches import Condition, branch, fork, join_two
from rcxc.frontend.evaluate.numbers import (
    as_tested,
    expr_of,
    hint_for_number,
    in_order,
    is_zero_or_one,
    negation,
    reading_of,
    stabilise,
    string_of,
    truth_value,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Changes
from rcxc.frontend.state.errors import AlreadyReportedError
from rcxc.frontend.state.values import (
    FALSE,
    TRUE,
    Choice,
    Constant,
    Function,
    Number,
    Value,
    describe,
    function_name,
    function_of,
)
from rcxc.ir import nodes as ir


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
            test, if_true, if_false = _compare(
                cx, partial(cx.evaluate, node.left), node.ops, node.comparators, span
            )
            return Condition(
                test, if_true | _narrowed_by(cx, node, True), if_false | _narrowed_by(cx, node, False)
            )
    value = cx.evaluate(node)
    _check_testable(cx, value, node, span)
    return Condition(comparisons.truth(cx, value, span), _narrowed(cx, node, is_none=False))


def _narrowed(cx: Context, tested: ast.expr, is_none: bool) -> Changes:
    name = tested.target if isinstance(tested, ast.NamedExpr) else tested
    return (
        variables.narrowed(cx, variables.cell_named(cx, name.id), is_none)
        if isinstance(name, ast.Name)
        else {}
    )


def condition_or_guess(cx: Context, node: ast.expr) -> Condition:
    """After an error in a test, go on as if it could go either way, so as to check both."""
    try:
        return condition(cx, node)
    except (CompileError, AlreadyReportedError) as error:
        cx.recover(error)
        return Condition(ir.Load(ir.Var("unknown", cx.span(node))))


def combine(
    cx: Context, is_and: bool, left: Condition, right: Callable[[], Condition], span: Span
) -> Condition:
    """`left and right()` or `left or right()`."""
    if isinstance(left.expr, ir.Const):
        return right() if bool(left.expr.value) == is_and else left
    certain: Changes = {}

    def right_side() -> Value:
        checkpoint = cx.env.checkpoint()
        cx.env.apply(left.if_true if is_and else left.if_false)
        second = right()
        certain.update(cx.env.changes_since(checkpoint) | (second.if_true if is_and else second.if_false))
        return truth_value(second.expr)

    arms = fork(cx, [right_side, lambda: FALSE] if is_and else [lambda: TRUE, right_side])
    if arms[0].value == arms[1].value and not (arms[0].body or arms[1].body):
        # The outcome is certain, but the left side may still fail.
        stabilise(cx, Number(left.expr), span)
        return Condition(ir.Const(int(not is_and)))
    expr = expr_of(cx, join_two(cx, left.expr, span, arms), span)
    return Condition(expr, certain, {}) if is_and else Condition(expr, {}, certain)


def if_expression(cx: Context, node: ast.IfExp, span: Span) -> Value:
    def side(changes: Changes, operand: ast.expr) -> Value:
        cx.env.apply(changes)
        return cx.evaluate(operand)

    test, if_true, if_false = condition(cx, node.test)
    return branch(cx, test, span, partial(side, if_true, node.body), partial(side, if_false, node.orelse))


def _compare(
    cx: Context, first: Callable[[], Value], ops: list[ast.cmpop], operands: list[ast.expr], span: Span
) -> Condition:
    def second() -> Value:
        node = operands[0]
        if isinstance(ops[0], ast.In | ast.NotIn) and isinstance(node, ast.List | ast.Set) and len(ops) == 1:
            node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)  # It needs no storage.
        value = cx.evaluate(node)
        return stabilise(cx, value, span) if len(ops) > 1 else value

    left, right = in_order(cx, span, [first, second])
    link = Condition(comparisons.compare(cx, ops[0], left, right, span))
    if len(ops) == 1:
        return link
    return combine(cx, True, link, partial(_compare, cx, lambda: right, ops[1:], operands[1:], span), span)


def short_circuit(cx: Context, is_and: bool, nodes: list[ast.expr], span: Span) -> Value:
    left = cx.evaluate(nodes[0])
    if len(nodes) == 1:
        return left
    _check_testable(cx, left, nodes[0], cx.span(nodes[0]))
    if isinstance(left, Number) and is_zero_or_one(left.expr):
        test: ir.Expr = left.expr
        left = FALSE if is_and else TRUE
    else:
        left = stabilise(cx, left, span)
        test = comparisons.truth(cx, left, span)

    def rest() -> Value:
        cx.env.apply(_narrowed_by(cx, nodes[0], is_and))
        return short_circuit(cx, is_and, nodes[1:], span)

    def kept() -> Value:
        return left if is_and else _when_true(cx, left, span)

    return branch(cx, test, span, *((rest, kept) if is_and else (kept, rest)))


def _when_true(cx: Context, value: Value, span: Span) -> Value:
    """The value without `None`, and without an empty string, which cannot be the one."""
    value = without_none(cx, as_tested(value), span)
    if isinstance(value, Choice) and (other := next((o for o in value.options if string_of(o)), None)):
        return Choice(value.selector, tuple(other if string_of(o) == "" else o for o in value.options))
    return value


def _narrowed_by(cx: Context, test: ast.expr, outcome: bool) -> Changes:
    match test:
        case ast.Compare(tested, [ast.Is() | ast.IsNot() as op], [ast.Constant(None)]):
            return _narrowed(cx, tested, isinstance(op, ast.Is) == outcome)
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq() as op], [ast.Constant(str(words))]):
            is_other = isinstance(op, ast.Eq) != outcome
            return variables.without(cx, variables.cell_named(cx, name), Constant(words)) if is_other else {}
    return _narrowed(cx, test, is_none=False) if outcome else {}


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
    function = function_of(value)
    if not isinstance(function, Function) or function.scope.file.origin is Origin.CORE:
        return False
    if not isinstance(node, ast.Name):
        return last_name(node) in cx.inputs.assigned_attributes
    home = variables.scope_of(cx, node.id)
    is_defined_there = home is function.scope or home.parent is None
    return not (is_defined_there and variables.cell_named(cx, node.id).is_once)
