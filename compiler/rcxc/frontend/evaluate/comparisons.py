"""Truth, equality, order, identity and membership. Each gives an IR condition, constant where it can."""

import ast
from math import ceil, floor

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.evaluate import sequences, stopwatches
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import (
    chain,
    expr_of,
    hint_for_number,
    is_numeric,
    negation,
    numeric,
    reading_of,
    stabilise,
    truth_value,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.shapes import as_number, common_hole
from rcxc.frontend.state.values import (
    Constant,
    Items,
    Member,
    Method,
    Number,
    NumberList,
    Range,
    Scalar,
    Value,
    describe,
    function_name,
)
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import Relation

_ORDER: dict[type[ast.cmpop], Relation] = {
    ast.Lt: Relation.LESS,
    ast.LtE: Relation.LESS_EQUAL,
    ast.Gt: Relation.GREATER,
    ast.GtE: Relation.GREATER_EQUAL,
}


def truth(cx: Context, value: Value, span: Span) -> ir.Expr:
    def of_option(option: Value) -> Value:
        match option:
            case Number() if is_numeric(option):
                return option
            case Constant():
                return Constant(bool(option.value))
            case Member() if option.owner.is_int_enum:
                return Constant(bool(option.code))
            case Items():
                return Constant(bool(option.items))
            case Range():
                return Constant(bool(sequences.constant_range(cx, option, span)))
        return Constant(True)

    return expr_of(cx, distribute(cx, [value], span, of_option), span)


def compare(cx: Context, op: ast.cmpop, left: Value, right: Value, span: Span) -> ir.Expr:
    def of_options(left: Value, right: Value) -> Value:
        match op:
            case ast.Eq() | ast.NotEq():
                if is_numeric(left) != is_numeric(right):
                    _check_comparable(cx, left, right, span)
                return truth_value(equal(cx, left, right, span))
            case ast.Is() | ast.IsNot():
                if is_numeric(left) != is_numeric(right) and (function_name(left) or function_name(right)):
                    _check_comparable(cx, left, right, span)
                return truth_value(_identical(cx, left, right, span))
            case ast.In() | ast.NotIn():
                return truth_value(_contains(cx, right, stabilise(cx, left, span), span))
        long_time = stopwatches.compare_long_time(cx, op, left, right, span)
        return truth_value(long_time or order(cx, _ORDER[type(op)], left, right, span))

    result = expr_of(cx, distribute(cx, [left, right], span, of_options), span)
    if not isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn):
        return result
    if isinstance(result, ir.Compare) and result.relation is Relation.EQUAL:
        return ir.Compare(Relation.NOT_EQUAL, result.left, result.right)
    return negation(result, span)


def order(cx: Context, relation: Relation, left: Value, right: Value, span: Span) -> ir.Expr:
    if isinstance(left, Items) and isinstance(right, Items):
        return _order_tuples(cx, relation, left, right, span)
    first, second = numeric(left), numeric(right)
    if first is not None and second is not None:
        return ir.Const(int(arithmetic.RELATIONS[relation](first, second)))  # type: ignore[arg-type]
    if first is not None and not as_number(cx, left):
        return order(cx, arithmetic.MIRRORED[relation], right, left, span)
    if second is None or as_number(cx, right):
        return ir.Compare(relation, expr_of(cx, left, span), expr_of(cx, right, span))
    # A comparison with a float or a large constant has an equivalent with an integer bound.
    number = expr_of(cx, left, span)
    if not ir.INT_MIN <= second <= ir.INT_MAX or (relation is Relation.EQUAL and second % 1):
        if abs(second) > ir.INT_MAX + 1:
            message = f"this comparison never changes: the brick's numbers end at {ir.INT_MAX}"
            cx.warn(span, message, "count in larger units, as a StopWatch's seconds() does")
        return ir.Const(int(arithmetic.RELATIONS[relation](0, second)))  # type: ignore[arg-type]
    rounded = ceil(second) if relation in (Relation.LESS, Relation.GREATER_EQUAL) else floor(second)
    return ir.Compare(relation, number, ir.Const(rounded))


def equal(cx: Context, left: Value, right: Value, span: Span) -> ir.Expr:
    if is_numeric(left) and is_numeric(right):
        return order(cx, Relation.EQUAL, left, right, span)
    if isinstance(left, Number) or isinstance(right, Number):
        first, second = as_number(cx, left), as_number(cx, right)
        if first and second and common_hole(cx, (left, right)):
            return ir.Compare(Relation.EQUAL, first.expr, second.expr)
    elif isinstance(left, Items | NumberList) and isinstance(right, Items | NumberList):
        lefts, rights = (sequences.items_of(cx, stabilise(cx, value, span), span) for value in (left, right))
        if len(lefts) == len(rights) and left.is_list == right.is_list:
            return chain(True, [_same_item(cx, *pair, span) for pair in zip(lefts, rights, strict=True)])
    elif isinstance(left, Range) and isinstance(right, Range):
        return ir.Const(
            int(sequences.constant_range(cx, left, span) == sequences.constant_range(cx, right, span))
        )
    else:
        return ir.Const(int(left == right))
    return ir.Const(0)


def _same_item(cx: Context, left: Value, right: Value, span: Span) -> ir.Expr:
    cx.charge(span)
    same = distribute(
        cx, [left, right], span, lambda first, second: truth_value(equal(cx, first, second, span))
    )
    return expr_of(cx, same, span)


def _check_comparable(cx: Context, left: Value, right: Value, span: Span) -> None:
    other = right if is_numeric(left) else left
    if function_name(other) or reading_of(other):
        message = f"this compares {describe(other)} with a number, which is never equal"
        raise error_at(span, message, hint_for_number(other))
    if as_number(cx, other):
        cx.warn(span, f"{describe(other)} is never equal to a number", hint_for_number(other))


def _order_tuples(cx: Context, relation: Relation, left: Items, right: Items, span: Span) -> ir.Expr:
    lefts, rights = (sequences.items_of(cx, stabilise(cx, value, span), span) for value in (left, right))
    result: ir.Expr = ir.Const(int(arithmetic.RELATIONS[relation](len(lefts), len(rights))))
    for first, second in reversed(list(zip(lefts, rights, strict=False))):
        same, decided = _same_item(cx, first, second, span), order(cx, relation, first, second, span)
        result = (
            (result if same.value else decided)
            if isinstance(same, ir.Const)
            else ir.Select(same, result, decided)
        )
    return result


def _identical(cx: Context, left: Value, right: Value, span: Span) -> ir.Expr:
    if isinstance(left, Items) and isinstance(right, Items):
        raise error_at(span, "'is' does not work on tuples here", "use ==")
    if isinstance(left, Method) and isinstance(right, Method) and left.function is right.function:
        raise error_at(span, "'is' does not work on methods: each dot makes a new one", "use ==")
    if isinstance(left, NumberList) and left is not right:
        return ir.Const(0)
    if not (is_numeric(left) and is_numeric(right)):
        return equal(cx, left, right, span)
    kinds = [number.kind if (number := as_number(cx, value)) else Scalar.INT for value in (left, right)]
    cx.cache.kinds.rely_on(left)
    cx.cache.kinds.rely_on(right)
    if kinds[0] is not kinds[1] and not any(
        isinstance(v, Number) and v.kind is Scalar.INT for v in (left, right)
    ):
        return ir.Const(0)
    if Scalar.INT in kinds:
        raise not_static(span, "'is' cannot be relied on for a number", "use ==, or keep to True and False")
    return equal(cx, left, right, span)


def _contains(cx: Context, container: Value, item: Value, span: Span) -> ir.Expr:
    if isinstance(container, Range) and is_numeric(item):
        return _in_range(cx, container, item, span)
    if isinstance(container, NumberList) and container.array.length > sequences.SHORT_LIST:
        found = ir.Var("found", span)
        cx.assign(found, Number(ir.Const(0), Scalar.BOOL), span)
        with sequences.each_element(cx, container, 0, span) as element:
            cx.emit(ir.If(equal(cx, element, item, span), (ir.Assign(found, ir.Const(1), span),), (), span))
        return ir.Load(found)
    if not isinstance(container, Items | NumberList):
        raise error_at(
            span, f"'in' cannot look inside {describe(container)}", "use a tuple, as in x in (1, 2, 3)"
        )
    members = sequences.items_of(cx, stabilise(cx, container, span), span)
    return chain(False, [_same_item(cx, item, member, span) for member in members])


def _in_range(cx: Context, numbers: Range, item: Value, span: Span) -> ir.Expr:
    number = numeric(item)
    if number is not None and number % 1:
        return ir.Const(0)
    if numeric(numbers.step) == 1:
        above = order(cx, Relation.GREATER_EQUAL, item, numbers.start, span)
        return chain(True, [above, order(cx, Relation.LESS, item, numbers.stop, span)])
    known = sequences.constant_range(cx, numbers, span)
    if not isinstance(item, Number) or not known:
        # Given a float, Python would try every item.
        return ir.Const(int(number is not None and int(number) in known))
    low, high = sorted((known[0], known[-1]))
    size = expr_of(cx, Constant(abs(known.step)), span)
    remainder = ir.Binary(ir.BinaryOp.MODULO, item.expr, size, span)
    is_on_step = ir.Compare(Relation.EQUAL, remainder, ir.Const(low % abs(known.step)))
    return chain(True, [*between(cx, item, low, high, span), is_on_step])


def between(cx: Context, item: Value, low: int, high: int, span: Span) -> list[ir.Expr]:
    ends = (Relation.GREATER_EQUAL, low), (Relation.LESS_EQUAL, high)
    return [order(cx, relation, item, Constant(end), span) for relation, end in ends]
