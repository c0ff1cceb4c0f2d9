"""Turning values into IR expressions, and keeping Python's order of evaluation while doing so."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import accumulate
from math import log10

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.shapes import as_float, as_number, hole_for, join_kinds
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Choice,
    Constant,
    Instance,
    Items,
    Member,
    Number,
    Scalar,
    StaticList,
    Text,
    Value,
    describe,
    function_name,
    is_static,
    options_of,
    parts,
    with_parts,
)
from rcxc.ir import nodes as ir

LARGE_VALUES = "scale it down, or count in larger units"
WHOLE = "use int() or round(), or divide with //"


def numeric(value: Value) -> int | float | None:
    """The Python number that a constant stands for."""
    if isinstance(value, Member) and value.owner.is_int_enum:
        return value.code
    return value.value if isinstance(value, Constant) and isinstance(value.value, int | float) else None


def is_numeric(value: Value) -> bool:
    return hole_for(value.kind).owner is None if isinstance(value, Number) else numeric(value) is not None


def is_real(value: Value) -> bool:
    """Whether it is a float, constant or not."""
    return value.kind is Scalar.FLOAT if isinstance(value, Number) else isinstance(numeric(value), float)


def string_of(value: Value) -> str | None:
    """The Python string that a constant stands for."""
    if isinstance(value, Text):
        constants = [piece.value for piece in value.pieces if isinstance(piece, Constant)]
        if len(constants) == len(value.pieces):
            return "".join(map(format, constants, value.specs))
    return value.value if isinstance(value, Constant) and isinstance(value.value, str) else None


def is_literal(*values: Value) -> bool:
    return all(value.is_literal for value in values if isinstance(value, Constant))


def expr_of(cx: Context, value: Value, span: Span) -> ir.Expr:
    """An integer."""
    if isinstance(value, Choice):
        value = collapse(cx, value, span)
    number = as_number(cx, value)
    if number is None or not is_numeric(number) or number.kind is Scalar.FLOAT:
        raise not_a_number(cx, value, span)
    return number.expr


def float_of(cx: Context, value: Value, span: Span) -> ir.Expr:
    if isinstance(value, Choice):
        value = collapse(cx, value, span)
    if number := as_float(cx, value):
        return number.expr
    if cx.has_floats and is_numeric(value):
        raise error_at(span, "this constant is too large for the brick's floats", "they end at 3.4e38")
    raise not_a_number(cx, value, span)


def collapse(cx: Context, choice: Choice, span: Span) -> Value:
    """One number for a choice among numbers. `None` is an error at run time; all else stays as it is."""
    value = without_none(cx, choice, span)
    if not isinstance(value, Choice) or not all(map(is_numeric, options_of(value))):
        return value
    options = [collapse(cx, each, span) if isinstance(each, Choice) else each for each in value.options]
    convert = as_float if any(map(is_real, options)) else as_number
    numbers = [number for option in options if (number := convert(cx, option))]
    return selected(cx, value.selector, numbers, span) if len(numbers) == len(options) else value


def selected(cx: Context, selector: Value, numbers: list[Number], span: Span) -> Number:
    """`numbers[selector]`, for a selector that is valid."""
    kind = join_kinds([number.kind for number in numbers])
    constants = tuple(n.expr.value for n in numbers if isinstance(n.expr, ir.Const | ir.FloatConst))
    if len(constants) == len(numbers):
        table = ir.LookupTable("table", constants, ir.Type.FLOAT if kind is Scalar.FLOAT else ir.Type.INT16)
        return Number(ir.Element(table, expr_of(cx, selector, span), span), kind)
    place = expr_of(cx, stabilise(cx, selector, span), span)

    def among(first: int, end: int) -> ir.Expr:
        if end - first == 1:
            return numbers[first].expr
        middle = (first + end) // 2
        is_early = ir.Compare(ir.Relation.LESS, place, ir.Const(middle))
        return ir.Select(is_early, among(first, middle), among(middle, end))

    return Number(among(0, len(numbers)), kind)


def without_none(cx: Context, value: Value, span: Span) -> Value:
    """Drop `None` from a choice, with a run-time check: the program has usually tested for it already."""
    if not isinstance(value, Choice) or NONE not in options_of(value) or _is_only_none(value):
        return value
    none = next((option for option in value.options if option == NONE), None)
    if isinstance(none, Constant) and none.origin:
        hint = "end it with a 'return' for the case that is left, or test its result with 'is None'"
        raise error_at(none.origin, "this function returns a value on only some paths", hint)
    is_none, rest = _split_none(cx, value, span)
    failure = ir.Fail(ir.Fault.BAD_VALUE, cx.frame.user_call or span, "this is None")
    cx.emit(ir.If(is_none, (failure,), (), span))
    return rest


def _is_only_none(value: Value) -> bool:
    return all(option == NONE for option in options_of(value))


def _split_none(cx: Context, choice: Choice, span: Span) -> tuple[ir.Expr, Value]:
    """Whether it is `None`, and what it is otherwise."""
    selector = expr_of(cx, stabilise(cx, choice.selector, span), span)
    is_gap = [_is_only_none(option) for option in choice.options]
    tests: list[ir.Expr] = []
    others: list[Value] = []
    for place, option in enumerate(choice.options):
        is_chosen = ir.Compare(ir.Relation.EQUAL, selector, ir.Const(place))
        if is_gap[place]:
            tests.append(is_chosen)
        elif isinstance(option, Choice) and NONE in options_of(option):
            is_none, rest = _split_none(cx, option, span)
            tests.append(chain(True, [is_chosen, is_none]))
            others.append(rest)
        else:
            others.append(option)
    if len(others) == 1:
        return chain(False, tests), others[0]
    if sum(is_gap) > 1:
        places = tuple(accumulate((int(not each) for each in is_gap[:-1]), initial=0))
        selector = ir.Element(ir.LookupTable("choice", places), selector, span)
    elif any(is_gap):
        gap = is_gap.index(True)
        is_past = ir.Compare(ir.Relation.GREATER, selector, ir.Const(gap)) if gap else ir.Const(1)
        selector = ir.Binary(ir.BinaryOp.SUBTRACT, selector, is_past, span)
    return chain(False, tests), Choice(Number(selector), tuple(others))


def as_tested(value: Value) -> Value:
    """The same choice, whose `None` no longer counts as a forgotten `return`."""
    if not isinstance(value, Choice) or NONE not in value.options:
        return value
    return replace(value, options=tuple(NONE if option == NONE else option for option in value.options))


def no_floats(cx: Context, span: Span, what: str, instead: str = advice.NO_FRACTIONS) -> Exception:
    targets = " or ".join(cx.inputs.capabilities.roomier)
    return not_static(
        span, what, f"{instead}; or use --target {targets}, with floats" if targets else instead
    )


def not_a_number(cx: Context, value: Value, span: Span) -> Exception:
    constant = numeric(value)
    if constant is not None:
        origin = value.origin if isinstance(value, Constant) else None
        use = f" (line {span.line} needs it there)" if origin and origin.line != span.line else ""
        if isinstance(constant, float):
            if cx.has_floats:
                return not_static(span, f"a whole number is needed here, but this is {constant!r}", WHOLE)
            return no_floats(cx, origin or span, f"the float {constant!r} cannot go to this brick{use}")
        shown = (
            str(constant)
            if constant.bit_length() < 64
            else f"a number of {int(log10(abs(constant))) + 1} digits"
        )
        (low, high), roomier = cx.int_type.bounds, " or ".join(cx.inputs.capabilities.roomier)
        message = f"{shown} does not fit the brick's numbers, {low} to {high}{use}"
        hint = LARGE_VALUES + (f"; or use --target {roomier}, with 32 bits" if roomier else "")
        if is_literal(value):
            return not_static(origin or span, message, hint)
        return cx.fault(ir.Fault.OVERFLOW, origin or span, message, hint, False)
    if isinstance(value, Choice):
        return not_a_number(
            cx, next((o for o in value.options if not as_number(cx, o)), value.options[0]), span
        )
    if is_real(value):
        return not_static(span, "a whole number is needed here, but this is a float", WHOLE)
    return error_at(span, f"a number is needed here, but this is {describe(value)}", hint_for_number(value))


def unrepresentable_in(cx: Context, shape: Value | None, span: Span) -> Exception | None:
    """The error for a float or a large constant in a shape. If two shapes differ, that is the real cause."""
    if isinstance(shape, Constant) and numeric(shape) is not None and not as_number(cx, shape):
        if is_real(shape) and cx.has_floats:
            return None
        return not_a_number(cx, replace(shape, is_literal=True), span)
    inside = shape.options if isinstance(shape, Choice) else parts(shape) if shape else ()
    return next(filter(None, (unrepresentable_in(cx, part, span) for part in inside)), None)


def hint_for_number(value: Value) -> str:
    if name := function_name(value):
        return f"call it, with brackets: {name}()"
    if reading := reading_of(value):
        return f"read it, by adding .{reading}"
    match value:
        case Constant(value=str()) | Text():
            return "leave out the quotes, or look the string up in a dict"
        case Constant(value=None):
            return "a function gives None unless it returns a value"
        case Member() | Number():
            return "use its .value, or make the class an IntEnum"
        case Items() | StaticList() | ArrayList():
            return "take one item, as in values[0]"
    return "use one of its numbers, such as an item, a field or what a method returns"


def reading_of(value: Value) -> str:
    """The call that gives a number, if this is a sensor or the like."""
    return advice.READINGS.get(value.owner.name, "") if isinstance(value, Instance) else ""


def whole_constant(cx: Context, value: Value, span: Span, what: str) -> int:
    constant = numeric(value)
    if isinstance(constant, int):
        return int(constant)
    expr_of(cx, value, span)
    raise not_static(
        span, f"{what} must be known when the program is built", "use a constant, such as a Final"
    )


def truth_value(condition: ir.Expr) -> Value:
    """`True` or `False`, from an expression that is true when it is not 0."""
    if isinstance(condition, ir.Const):
        return Constant(condition.value != 0, is_literal=False)
    if not is_zero_or_one(condition):
        condition = ir.Compare(ir.Relation.NOT_EQUAL, condition, ir.Const(0))
    return Number(condition, Scalar.BOOL)


def is_zero_or_one(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Compare | ir.FloatCompare | ir.Logical) or (
        isinstance(expr, ir.Unary) and expr.op is ir.UnaryOp.NOT
    )


def negation(condition: ir.Expr, span: Span) -> ir.Expr:
    if isinstance(condition, ir.Const):
        return ir.Const(int(not condition.value))
    return ir.Unary(ir.UnaryOp.NOT, condition, span)


def chain(is_and: bool, conditions: list[ir.Expr]) -> ir.Expr:
    """`and` or `or` over conditions with no effects, as a tree that stays shallow."""
    decisive = [c for c in conditions if isinstance(c, ir.Const) and bool(c.value) != is_and]
    undecided: list[ir.Expr] = [c for c in conditions if not isinstance(c, ir.Const)]
    if decisive or not undecided:
        return ir.Const(int(bool(decisive) != is_and))
    if len(undecided) == 1:
        return undecided[0]
    middle = (len(undecided) + 1) // 2
    return ir.Logical(is_and, chain(is_and, undecided[:middle]), chain(is_and, undecided[middle:]))


def stabilise(cx: Context, value: Value, span: Span) -> Value:
    """Store the value in temporaries now, so that it can be used later, or more than once."""
    if isinstance(value, Number):
        if value.is_stable:
            return value
        source = value.expr
        temporary = ir.Var(source.var.name if isinstance(source, ir.Load) else "value", span)
        cx.assign(temporary, value, span)
        return replace(cx.load(temporary), has_reached=value.has_reached)
    return (
        value if is_static(value) else with_parts(value, [stabilise(cx, part, span) for part in parts(value)])
    )


def in_order(cx: Context, span: Span, operands: Iterable[Callable[[], Value]]) -> list[Value]:
    """Evaluate operands from left to right. If one needs statements, those before it are computed first."""
    evaluated = [(operand(), len(cx.state.body)) for operand in operands]
    end = len(cx.state.body)
    values = []
    for value, position in reversed(evaluated):
        if position < end and not is_static(value):
            with cx.capture() as spills:
                value = stabilise(cx, value, span)
            cx.state.body[position:position] = spills
        values.append(value)
    return values[::-1]
