"""Python's built-in functions, and those of `enum` and `typing`."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from inspect import getfullargspec
from typing import NamedTuple

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import advice
from rcxc.frontend.analysis.scopes import parameters_of
from rcxc.frontend.evaluate import arithmetic, comparisons, counting, primitives, sequences, tasks, variables
from rcxc.frontend.evaluate.arguments import Arguments
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import expr_of, is_literal, is_numeric, numeric, stabilise, truth_value
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.values import (
    FALSE,
    NONE,
    Builtin,
    Class,
    Constant,
    Descriptor,
    Enumerated,
    Function,
    Instance,
    Items,
    Marker,
    Number,
    NumberList,
    Range,
    Reversed,
    Scalar,
    Super,
    Value,
    class_of,
    describe,
    is_static,
)
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect

_ZERO, _ONE = Constant(0), Constant(1)
_EMPTY = Items(())
_MANY = 1000


class _Signature(NamedTuple):
    action: Callable[..., Value | None]  # Takes the context, the span, and the built-in's own parameters.
    usage: str
    keyword: str = ""  # The last parameter may be given by this name.


def call(cx: Context, builtin: Builtin, arguments: Arguments, span: Span) -> Value:
    name = builtin.name
    if name.startswith("_brick."):
        primitive = partial(primitives.call, cx, name.removeprefix("_brick."), span)
        return distribute(cx, arguments.positional, span, primitive)
    signature = _BUILTINS[name]
    values = [*arguments.positional, *arguments.keywords.values()]
    if builtin.receiver is not None:
        values.insert(0, builtin.receiver)
    if set(arguments.keywords) - {signature.keyword} or len(values) not in _arity(signature.action):
        shown = name.rpartition(".")[2]
        raise error_at(span, f"{shown}() does not take these arguments on the brick", signature.usage)
    where = arguments.span(cx, 0, span) if name == "print" else span
    return distribute(cx, values, span, partial(signature.action, cx, where))


@cache
def _arity(action: Callable[..., object]) -> range:
    spec = getfullargspec(action)
    named = len(spec.args) - 2
    return range(named - len(spec.defaults or ()), (_MANY if spec.varargs else named) + 1)


def _print(cx: Context, span: Span, value: Value) -> None:
    if isinstance(value, Constant) and isinstance(value.value, str):
        hint = "the display shows one number: print(42), or speaker.beep() to signal"
        raise error_at(span, "the brick cannot print text, since it has no strings", hint)
    cx.emit(ir.Do(Effect.PRINT, (expr_of(cx, value, span),), span))


def _int(cx: Context, span: Span, value: Value = _ZERO) -> Value:
    constant = numeric(value)
    if constant is not None:
        return Constant(int(constant), is_literal(value))
    return Number(expr_of(cx, value, span), is_stable=isinstance(value, Number) and value.is_stable)


def _round(cx: Context, span: Span, value: Value, digits: Value = NONE) -> Value:
    constant, places = numeric(value), numeric(digits)
    if digits == NONE:
        return _int(cx, span, value) if constant is None else Constant(round(constant), is_literal(value))
    if constant is None or not isinstance(places, int) or abs(places) > _MANY:
        raise not_static(
            span, "round() takes a number of digits only for constants", "use (x + 5) // 10 * 10"
        )
    try:
        return Constant(round(constant, places), is_literal(value))
    except OverflowError:
        raise arithmetic.too_large(span) from None


def _float(cx: Context, span: Span, value: Value) -> Value:
    if numeric(value) is None:
        raise not_static(span, "floats are not supported on the brick", advice.NO_FRACTIONS)
    return arithmetic.binary(cx, ir.BinaryOp.MULTIPLY, value, Constant(1.0), span)


def _reduce(cx: Context, op: ir.BinaryOp, start: Value | None, numbers: Value, span: Span) -> Value:
    if isinstance(numbers, NumberList) and numbers.array.length > sequences.SHORT_LIST:
        total = ir.Var("total" if op is ir.BinaryOp.ADD else op.value, span)
        first = start or sequences.element(cx, numbers, ir.Const(0), span)
        cx.assign(total, Number(expr_of(cx, first, span)), span)
        with sequences.each_element(cx, numbers, 0 if start else 1, span) as element:
            cx.emit(ir.Assign(total, ir.Binary(op, ir.Load(total), expr_of(cx, element, span), span), span))
        return cx.load(total)
    items = [*filter(None, [start]), *sequences.items_of(cx, numbers, span)]
    cx.charge(span, len(items))
    if not items:
        raise error_at(span, f"{op.value}() has nothing to choose from", "give it at least one number")
    if len(items) > sequences.SHORT_LIST:
        items = [stabilise(cx, item, span) for item in items]
    result = items[0]
    for count, item in enumerate(items[1:], 1):
        if op is ir.BinaryOp.ADD and result == _ZERO and isinstance(item, Number):
            result = _int(cx, span, item)
        else:
            result = distribute(cx, [result, item], span, lambda a, b: arithmetic.binary(cx, op, a, b, span))
        if count % 16 == 0:  # Keep the tree shallow.
            result = stabilise(cx, result, span)
    return result


def _sum(cx: Context, span: Span, values: Value, start: Value = _ZERO) -> Value:
    values = sequences.consume(cx, values, span)
    if isinstance(values, Range) and not is_static(values):
        return counting.total_over(cx, values, start, lambda item: item, span)
    return _reduce(cx, ir.BinaryOp.ADD, start, values, span)


def _len(cx: Context, span: Span, values: Value) -> Value:
    if isinstance(values, Range) and not is_static(values):
        return counting.total_over(cx, values, _ZERO, lambda item: _ONE, span)
    return Constant(sequences.length_of(cx, values, span))


def _extreme(op: ir.BinaryOp, cx: Context, span: Span, first: Value, *rest: Value) -> Value:
    return _reduce(cx, op, None, Items((first, *rest)) if rest else first, span)


def _divmod(cx: Context, span: Span, left: Value, right: Value) -> Value:
    left, right = stabilise(cx, left, span), stabilise(cx, right, span)
    ops = ir.BinaryOp.FLOOR_DIVIDE, ir.BinaryOp.MODULO
    return Items(tuple(arithmetic.binary(cx, op, left, right, span) for op in ops))


def _range(cx: Context, span: Span, first: Value, second: Value | None = None, step: Value = _ONE) -> Value:
    start, stop = (first, second) if second else (_ZERO, first)
    for value in (start, stop, step):
        if not is_numeric(value) or isinstance(numeric(value), float):
            expr_of(cx, value, span)
    if numeric(step) == 0:
        raise cx.fault(
            ir.Fault.BAD_VALUE, span, "range() cannot have a step of 0", "use 1 or -1", is_literal(step)
        )
    return Range(start, stop, step)


def _enumerate(cx: Context, span: Span, values: Value, start: Value = _ZERO) -> Value:
    return sequences.make_iterator(cx, Enumerated(sequences.consume(cx, values, span), start))


def _reversed(cx: Context, span: Span, value: Value) -> Value:
    if isinstance(value, NumberList):
        value = Reversed(value)
    elif not isinstance(value, Range):
        value = Items(sequences.items_of(cx, value, span)[::-1])
    elif numeric(value.step) == 1:
        last = arithmetic.binary(cx, ir.BinaryOp.SUBTRACT, value.stop, _ONE, span)
        value = Range(
            last, arithmetic.binary(cx, ir.BinaryOp.SUBTRACT, value.start, _ONE, span), Constant(-1)
        )
    else:
        value = sequences.range_value(sequences.constant_range(cx, value, span)[::-1])
    return sequences.make_iterator(cx, value)


def _isinstance(cx: Context, span: Span, value: Value, wanted: Value) -> Value:
    classes = wanted.items if isinstance(wanted, Items) else (wanted,)
    if not all(isinstance(cls, Class) or cls == Builtin("int") for cls in classes):
        raise error_at(span, "isinstance() works with your classes and with int", "give it one of those")
    if isinstance(value, Number) and any(isinstance(cls, Class) and cls.is_int_enum for cls in classes):
        cx.cache.kinds.rely_on(value)
        if value.kind is Scalar.INT:
            message = "the brick cannot tell a member of an IntEnum from a plain number"
            raise not_static(span, message, "compare it with the members, or use an Enum")
    is_int = is_numeric(value) and not isinstance(numeric(value), float)
    lineage = owner.lineage() if (owner := class_of(value)) else []
    return Constant(any(cls in lineage if isinstance(cls, Class) else is_int for cls in classes))


def _super(cx: Context, span: Span, after: Value = NONE, receiver: Value = NONE) -> Value:
    if isinstance(after, Class):
        return Super(after, receiver)
    scope, node = cx.frame.scope, cx.frame.scope.facts.node
    owner = scope.parent and scope.parent.defines
    if owner and isinstance(node, ast.FunctionDef | ast.Lambda) and (parameters := parameters_of(node)):
        return Super(owner, variables.load(cx, variables.cell_in(cx, scope, parameters[0].arg), span))
    raise error_at(span, "super() works only directly inside a method", "call it in a method that has 'self'")


def _function(value: Value, span: Span) -> Function:
    if not isinstance(value, Function):
        raise error_at(
            span,
            f"this decorator needs a function, but is given {describe(value)}",
            "put it just above 'def'",
        )
    return value


def _descriptor(decorator: str) -> _Signature:
    return _Signature(lambda cx, span, f: Descriptor(decorator, _function(f, span)), f"write @{decorator}")


_PRINT_USAGE = "the display shows one number, so call print(value) once for each"
_TASK_USAGE = "a task takes no arguments: share values through variables"
_BUILTINS = {
    "print": _Signature(_print, _PRINT_USAGE),
    "abs": _Signature(lambda cx, span, x: arithmetic.unary(cx, ir.UnaryOp.ABS, x, span), "write abs(x)"),
    "min": _Signature(partial(_extreme, ir.BinaryOp.MIN), "write min(a, b) or min(values)"),
    "max": _Signature(partial(_extreme, ir.BinaryOp.MAX), "write max(a, b) or max(values)"),
    "sum": _Signature(_sum, "write sum(values)", "start"),
    "len": _Signature(_len, "write len(values)"),
    "divmod": _Signature(_divmod, "write divmod(a, b)"),
    "pow": _Signature(lambda cx, span, x, y: arithmetic.power(cx, x, y, span), "write x ** 2"),
    "int": _Signature(_int, "write int(x)"),
    "round": _Signature(_round, "write round(x)", "ndigits"),
    "float": _Signature(_float, advice.NO_FRACTIONS),
    "bool": _Signature(
        lambda cx, span, x=FALSE: truth_value(comparisons.truth(cx, x, span)), "write bool(x)"
    ),
    "range": _Signature(_range, "write range(stop) or range(start, stop, step)"),
    "enumerate": _Signature(_enumerate, "write enumerate(values)", "start"),
    "reversed": _Signature(_reversed, "write reversed(values)"),
    "tuple": _Signature(
        lambda cx, span, x=_EMPTY: sequences.make_tuple(sequences.items_of(cx, x, span), span),
        "write tuple(values)",
    ),
    "list": _Signature(
        lambda cx, span, x: sequences.make_list(cx, sequences.items_of(cx, x, span), span), advice.FIXED_LISTS
    ),
    "isinstance": _Signature(_isinstance, "write isinstance(value, SomeClass)"),
    "super": _Signature(_super, "write super()"),
    "object": _Signature(
        lambda cx, span: Instance(Class("object", None), cx.home(), "object"), "write object()"
    ),
    "object.__init__": _Signature(lambda cx, span: None, "the base class has no __init__: pass it nothing"),
    "property": _descriptor("property"),
    "staticmethod": _descriptor("staticmethod"),
    "classmethod": _descriptor("classmethod"),
    "property.setter": _Signature(
        lambda cx, span, p, f: replace(p, setter=_function(f, span)), "write @name.setter"
    ),
    "enum.auto": _Signature(lambda cx, span: Marker.AUTO, "write auto()"),
    "typing.cast": _Signature(lambda cx, span, _, value: value, "write cast(type, value)"),
    "typing.TypeVar": _Signature(
        lambda cx, span, name, *_: Marker.ANNOTATION, "write TypeVar(name)", "bound"
    ),
    "typing.NewType": _Signature(
        lambda cx, span, name, base: Builtin("unchanged"), "write NewType(name, int)"
    ),
    "unchanged": _Signature(lambda cx, span, value: value, "use it as a decorator"),
    "task": _Signature(tasks.make, "write @task above a function"),
    "task.start": _Signature(tasks.start, _TASK_USAGE),
    "task.stop": _Signature(tasks.stop, _TASK_USAGE),
    "task.running": _Signature(tasks.running, _TASK_USAGE),
}
