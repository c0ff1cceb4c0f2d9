"""Turning values into IR expressions, and keeping Python's order of evaluation while doing so."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import log10

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.shapes import as_number, hole_for
from rcxc.frontend.state.values import (
    Choice,
    Constant,
    Instance,
    Items,
    Member,
    Number,
    Scalar,
    Value,
    describe,
    function_name,
    is_static,
    parts,
    with_parts,
)
from rcxc.ir import nodes as ir

LARGE_VALUES = "scale it down, or count in larger units"


def numeric(value: Value) -> int | float | None:
    """The Python number that a constant stands for."""
    if isinstance(value, Member) and value.owner.is_int_enum:
        return value.code
    return value.value if isinstance(value, Constant) and isinstance(value.value, int | float) else None


def is_numeric(value: Value) -> bool:
    return hole_for(value.kind).enum is None if isinstance(value, Number) else numeric(value) is not None


def is_literal(*values: Value) -> bool:
    return all(value.is_literal for value in values if isinstance(value, Constant))


def expr_of(cx: Context, value: Value, span: Span) -> ir.Expr:
    number = as_number(cx, value)
    if number is None or not is_numeric(number):
        raise not_a_number(cx, value, span)
    return number.expr


def not_a_number(cx: Context, value: Value, span: Span) -> Exception:
    constant = numeric(value)
    if constant is not None:
        origin = value.origin if isinstance(value, Constant) else None
        use = f" (line {span.line} needs it there)" if origin and origin.line != span.line else ""
        if isinstance(constant, float):
            return not_static(
                origin or span, f"the float {constant!r} cannot go to the brick{use}", advice.NO_FRACTIONS
            )
        shown = (
            str(constant)
            if constant.bit_length() < 64
            else f"a number of {int(log10(abs(constant))) + 1} digits"
        )
        message = f"{shown} does not fit the brick's numbers, {ir.INT_MIN} to {ir.INT_MAX}{use}"
        if is_literal(value):
            return not_static(origin or span, message, LARGE_VALUES)
        return cx.fault(ir.Fault.OVERFLOW, origin or span, message, LARGE_VALUES, False)
    if isinstance(value, Choice):
        return not_a_number(
            cx, next((o for o in value.options if not as_number(cx, o)), value.options[0]), span
        )
    return error_at(span, f"a number is needed here, but this is {describe(value)}", hint_for_number(value))


def unrepresentable_in(cx: Context, shape: Value | None, span: Span) -> Exception | None:
    """The error for a float or a large constant in a shape. If two shapes differ, that is the real cause."""
    if isinstance(shape, Constant) and numeric(shape) is not None and not as_number(cx, shape):
        return not_a_number(cx, replace(shape, is_literal=True), span)
    inside = shape.options if isinstance(shape, Choice) else parts(shape) if shape else ()
    return next(filter(None, (unrepresentable_in(cx, part, span) for part in inside)), None)


def hint_for_number(value: Value) -> str:
    if name := function_name(value):
        return f"call it, with brackets: {name}()"
    if reading := reading_of(value):
        return f"read it, by adding .{reading}"
    match value:
        case Constant(value=str()):
            return advice.NO_STRINGS
        case Constant(value=None):
            return "a function gives None unless it returns a value"
        case Member() | Number():
            return "use its .value, or make the class an IntEnum"
        case Items():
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
    return isinstance(expr, ir.Compare | ir.Logical) or (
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
