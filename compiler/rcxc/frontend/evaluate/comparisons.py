"""Truth, equality, order, identity and membership. Each gives an IR condition, constant where it can."""

import ast
from math import ceil, floor

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.evaluate import (
    arithmetic,
    floats,
    library,
    lists,
    methods,
    records,
    sequences,
    stopwatches,
    text,
)
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import (
    chain,
    expr_of,
    float_of,
    hint_for_number,
    is_numeric,
    is_real,
    negation,
    numeric,
    reading_of,
    stabilise,
    string_of,
    truth_value,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.shapes import as_number, common_hole
from rcxc.frontend.state.values import (
    FALSE,
    ArrayList,
    Choice,
    Class,
    Constant,
    Items,
    IteratorValue,
    List,
    Marker,
    Member,
    Method,
    Number,
    Range,
    Record,
    Scalar,
    StaticList,
    Value,
    Window,
    class_of,
    describe,
    function_name,
)
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import MIRRORED, RELATIONS
from rcxc.ir.nodes import Relation

_ORDER: dict[type[ast.cmpop], Relation] = {
    ast.Lt: Relation.LESS,
    ast.LtE: Relation.LESS_EQUAL,
    ast.Gt: Relation.GREATER,
    ast.GtE: Relation.GREATER_EQUAL,
}
_LONGEST_CHAIN = 8  # Of tests for the items of a list. A longer one is a loop.
_METHODS = {
    Relation.EQUAL: "__eq__",
    Relation.LESS: "__lt__",
    Relation.LESS_EQUAL: "__le__",
    Relation.GREATER: "__gt__",
    Relation.GREATER_EQUAL: "__ge__",
}


def truth(cx: Context, value: Value, span: Span) -> ir.Expr:
    def of_option(option: Value) -> Value:
        for name in ("__bool__", "__len__"):
            if found := methods.call_special(cx, option, name, span):
                return truth_value(truth(cx, found, span))
        match option:
            case Number(kind=Scalar.FLOAT):
                return truth_value(floats.is_nonzero(cx, option, span))
            case Number() if is_numeric(option):
                return option
            case Constant():
                return Constant(bool(option.value))
            case Member() if option.owner.is_int_enum:
                return Constant(bool(option.code))
            case Items() | StaticList() | ArrayList() | Range():
                return truth_value(truth(cx, sequences.length(cx, option, span), span))
        return Constant(string_of(option) != "")

    return expr_of(cx, distribute(cx, [value], span, of_option), span)


def compare(cx: Context, op: ast.cmpop, left: Value, right: Value, span: Span) -> ir.Expr:
    def of_options(left: Value, right: Value) -> Value:
        match op:
            case ast.NotEq() if own := methods.call_special(cx, left, "__ne__", span, right):
                return truth_value(negation(truth(cx, own, span), span))
            case ast.Eq() | ast.NotEq():
                if is_numeric(left) != is_numeric(right):
                    _check_comparable(cx, left, right, span)
                return truth_value(equal(cx, left, right, span))
            case ast.Is() | ast.IsNot():
                if is_numeric(left) != is_numeric(right) and (function_name(left) or function_name(right)):
                    _check_comparable(cx, left, right, span)
                return truth_value(_identical(cx, left, right, span))
        long_time = stopwatches.compare_long_time(cx, op, left, right, span)
        return truth_value(long_time or order(cx, _ORDER[type(op)], left, right, span))

    if isinstance(op, ast.In | ast.NotIn):
        item, container = stabilise(cx, left, span), without_none(cx, right, span)
        found = distribute(cx, [container], span, lambda each: truth_value(_contains(cx, each, item, span)))
    else:
        operands = [left, right]
        if type(op) in _ORDER:
            operands = arithmetic.as_operands(cx, operands, span)
        found = distribute(cx, operands, span, of_options)
    result = expr_of(cx, found, span)
    if not isinstance(op, ast.NotEq | ast.IsNot | ast.NotIn):
        return result
    if isinstance(result, ir.Compare) and result.relation is Relation.EQUAL:
        return ir.Compare(Relation.NOT_EQUAL, result.left, result.right)
    return negation(result, span)


def order(cx: Context, relation: Relation, left: Value, right: Value, span: Span) -> ir.Expr:
    if not (is_numeric(left) and is_numeric(right)) and (
        found := _order_others(cx, relation, left, right, span)
    ):
        return found
    first, second = numeric(left), numeric(right)
    if first is not None and second is not None:
        return ir.Const(int(RELATIONS[relation](first, second)))  # type: ignore[arg-type]
    if any(isinstance(side, Number) and is_real(side) for side in (left, right)):
        return ir.FloatCompare(relation, float_of(cx, left, span), float_of(cx, right, span))
    if first is not None and not as_number(cx, left):
        return order(cx, MIRRORED[relation], right, left, span)
    if second is None or as_number(cx, right):
        return ir.Compare(relation, expr_of(cx, left, span), expr_of(cx, right, span))
    # A comparison with a float or a large constant has an equivalent with an integer bound.
    number, (low, high) = expr_of(cx, left, span), cx.int_type.bounds
    if not low <= second <= high or (relation is Relation.EQUAL and second % 1):
        stabilise(cx, left, span)  # The outcome is certain, but the left side may still fail.
        if abs(second) > high + 1:
            message = f"this comparison never changes: the brick's numbers end at {high}"
            cx.warn(span, message, "count in larger units, as a StopWatch's seconds() does")
        return ir.Const(int(RELATIONS[relation](0, second)))  # type: ignore[arg-type]
    rounded = ceil(second) if relation in (Relation.LESS, Relation.GREATER_EQUAL) else floor(second)
    return ir.Compare(relation, number, ir.Const(rounded))


def equal(cx: Context, left: Value, right: Value, span: Span) -> ir.Expr:
    if is_numeric(left) and is_numeric(right):
        return order(cx, Relation.EQUAL, left, right, span)
    if own := _by_method(cx, Relation.EQUAL, left, right, span):
        return own
    cls = class_of(left)
    if cls and cls is class_of(right) and cls.layout and cls.layout.has_equality and not cls.layout.is_tuple:
        left, right = (records.compared_fields(cx, stabilise(cx, side, span), span) for side in (left, right))
    if all(isinstance(side, Items) for side in (left, right)) or all(
        isinstance(side, List) for side in (left, right)
    ):
        lengths = [sequences.known_length(cx, side, span) for side in (left, right)]
        if None in lengths or (
            isinstance(left, List) and lengths[0] == lengths[1] and (lengths[0] or 0) > _LONGEST_CHAIN
        ):
            return truth(cx, library.call_in(cx, library.LISTS, "_equal", span, left, right), span)
        lefts, rights = (sequences.items_of(cx, stabilise(cx, value, span), span) for value in (left, right))
        if len(lefts) != len(rights):
            return ir.Const(0)
        return chain(True, [same_item(cx, *pair, span) for pair in zip(lefts, rights, strict=True)])
    if isinstance(left, Range) and isinstance(right, Range):
        return ir.Const(
            int(sequences.constant_range(cx, left, span) == sequences.constant_range(cx, right, span))
        )
    if text.is_text(left) and text.is_text(right):
        return ir.Const(int(_constant_string(left, span) == _constant_string(right, span)))
    return _is_same_object(cx, left, right, span)


def _is_same_object(cx: Context, left: Value, right: Value, span: Span) -> ir.Expr:
    if isinstance(left, Record) and isinstance(right, Record) and left.owner is right.owner:
        message = (
            f"each {left.owner.name} is copied, so the brick cannot tell whether two are the same object"
        )
        raise error_at(span, message, "compare their fields, or make the class a @dataclass and use ==")
    if isinstance(left, ArrayList) and isinstance(right, ArrayList) and left.start and right.start:
        return (
            order(cx, Relation.EQUAL, left.start, right.start, span)
            if left.columns is right.columns
            else ir.Const(0)
        )
    if not (isinstance(left, Number) or isinstance(right, Number)):
        return ir.Const(int(left == right))
    first, second = as_number(cx, left), as_number(cx, right)
    if first and second and common_hole(cx, (left, right)):
        return ir.Compare(Relation.EQUAL, first.expr, second.expr)
    for side in (left, right):
        if records.may_fail(side):
            stabilise(cx, side, span)
    return ir.Const(0)


def _constant_string(value: Value, span: Span) -> str:
    if (words := string_of(value)) is None:
        raise not_static(
            span, "this text is made while the program runs, so it can only be printed", advice.NO_NEW_TEXT
        )
    return words


def _by_method(cx: Context, relation: Relation, left: Value, right: Value, span: Span) -> ir.Expr | None:
    for owner, name, other in ((left, relation, right), (right, MIRRORED[relation], left)):
        found = methods.call_special(cx, owner, _METHODS[name], span, other)
        if found and found is not Marker.NOT_IMPLEMENTED:
            return truth(cx, found, span)
    return None


def _order_others(cx: Context, relation: Relation, left: Value, right: Value, span: Span) -> ir.Expr | None:
    if isinstance(left, Choice) or isinstance(right, Choice):
        operands = arithmetic.as_operands(cx, [left, right], span)
        return expr_of(
            cx,
            distribute(cx, operands, span, lambda a, b: truth_value(order(cx, relation, a, b, span))),
            span,
        )
    if own := _by_method(cx, relation, left, right, span):
        return own
    if (cls := class_of(left)) and cls is class_of(right) and cls.layout and cls.layout.has_order:
        left, right = (records.compared_fields(cx, stabilise(cx, side, span), span) for side in (left, right))
    if all(isinstance(side, Items) for side in (left, right)) or all(
        isinstance(side, List) for side in (left, right)
    ):
        return _order_tuples(cx, relation, left, right, span)
    if text.is_text(left) and text.is_text(right):
        first, second = _constant_string(left, span), _constant_string(right, span)
        return ir.Const(int(RELATIONS[relation]((first > second) - (first < second), 0)))
    return None


def same_item(cx: Context, left: Value, right: Value, span: Span) -> ir.Expr:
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
    if as_number(cx, other) and (cls := class_of(other)) and cls.is_enum:
        cx.warn(span, f"{describe(other)} is never equal to a number", hint_for_number(other))


def _order_tuples(cx: Context, relation: Relation, left: Value, right: Value, span: Span) -> ir.Expr:
    lefts, rights = (sequences.items_of(cx, stabilise(cx, value, span), span) for value in (left, right))
    result: ir.Expr = ir.Const(int(RELATIONS[relation](len(lefts), len(rights))))
    for first, second in reversed(list(zip(lefts, rights, strict=False))):
        same, decided = same_item(cx, first, second, span), order(cx, relation, first, second, span)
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
    if not (is_numeric(left) and is_numeric(right)):
        return _is_same_object(cx, left, right, span)
    kinds = [number.kind if (number := as_number(cx, value)) else Scalar.INT for value in (left, right)]
    cx.cache.kinds.rely_on(left)
    cx.cache.kinds.rely_on(right)
    if kinds[0] is not kinds[1] and not any(
        isinstance(v, Number) and v.kind is Scalar.INT for v in (left, right)
    ):
        return ir.Const(0)
    if Scalar.INT in kinds or Scalar.FLOAT in kinds:
        raise not_static(span, "'is' cannot be relied on for a number", "use ==, or keep to True and False")
    return equal(cx, left, right, span)


def _contains(cx: Context, container: Value, item: Value, span: Span) -> ir.Expr:
    if own := methods.call_special(cx, container, "__contains__", span, item):
        return truth(cx, own, span)
    if isinstance(container, Range) or text.is_text(container):

        def of_option(option: Value) -> Value:
            if isinstance(container, Range):
                return truth_value(_in_range(cx, container, option, span)) if is_numeric(option) else FALSE
            if not text.is_text(option):
                raise error_at(span, f"'in' cannot look for {describe(option)} in a string", "use a tuple")
            return Constant(_constant_string(option, span) in _constant_string(container, span))

        return expr_of(cx, distribute(cx, [item], span, of_option), span)
    is_own = any(methods.special(cx, container, name, span) for name in ("__iter__", "__getitem__"))
    if not (is_own or isinstance(container, Items | List | IteratorValue | Window | Class)):
        raise error_at(
            span, f"'in' cannot look inside {describe(container)}", "use a tuple, as in x in (1, 2, 3)"
        )
    length = sequences.known_length(cx, container, span)
    if length is None or (isinstance(container, ArrayList) and length > lists.SHORT_LIST):
        return truth(cx, library.call_in(cx, library.LISTS, "_contains", span, container, item), span)
    members = sequences.items_of(cx, stabilise(cx, container, span), span)

    def among_members(option: Value) -> Value:
        return truth_value(chain(False, [same_item(cx, option, member, span) for member in members]))

    return expr_of(cx, distribute(cx, [item], span, among_members), span)


def _in_range(cx: Context, numbers: Range, item: Value, span: Span) -> ir.Expr:
    number = numeric(item)
    if isinstance(item, Number) and is_real(item):
        expr_of(cx, item, span)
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
