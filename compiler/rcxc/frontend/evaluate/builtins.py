"""Python's built-in functions, and those of the modules that the compiler supplies."""

import ast
import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.analysis.scopes import parameters_of
from rcxc.frontend.evaluate import (
    arithmetic,
    comparisons,
    comprehensions,
    library,
    lists,
    methods,
    number_builtins,
    objects,
    primitives,
    printing,
    records,
    sequences,
    string_methods,
    tasks,
    text,
    variables,
)
from rcxc.frontend.evaluate.arguments import Arguments
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    is_literal,
    is_numeric,
    is_real,
    numeric,
    stabilise,
    string_of,
    truth_value,
    whole_constant,
)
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
    IteratorValue,
    List,
    Marker,
    Number,
    Range,
    Scalar,
    Super,
    Value,
    Window,
    Zipped,
    class_of,
    describe,
)
from rcxc.ir import nodes as ir

_ZERO, _ONE = Constant(0), Constant(1)
_EMPTY, _NO_TEXT = Items(()), Constant("")
_TYPE_TESTS: dict[str, Callable[[Value], bool]] = {
    "int": lambda value: is_numeric(value) and not is_real(value),
    "float": is_real,
    "bool": lambda value: describe(value) == describe(FALSE),
    "str": text.is_text,
    "tuple": lambda value: isinstance(value, Items),
    "list": lambda value: isinstance(value, List),
}


class _Signature(NamedTuple):
    action: Callable[..., Value | None]  # Takes the context, the span, and the built-in's own parameters.
    usage: str
    takes_none: bool = False
    takes_choices: bool = False  # Otherwise it is called once for each option.


def call(cx: Context, builtin: Builtin, arguments: Arguments, span: Span) -> Value:
    name = builtin.name
    if name.startswith("_brick."):
        return primitives.call(cx, name.removeprefix("_brick."), arguments.positional, span)
    if name.startswith("str.") and builtin.receiver:
        return string_methods.call(cx, name.removeprefix("str."), builtin.receiver, arguments, span)
    action, usage, takes_none, takes_choices = _BUILTINS[name]
    values = [*filter(None, [builtin.receiver]), *arguments.positional]
    try:
        _parameters(action).bind(cx, span, *values, **arguments.keywords)
    except TypeError:
        shown = name.rpartition(".")[2]
        raise error_at(span, f"{shown}() does not take these arguments on the brick", usage) from None
    where = arguments.span(cx, 0, span) if name == "print" and len(values) == 1 else span
    if not takes_none:
        values = arithmetic.as_operands(cx, values, span)
    bound = partial(action, cx, where, **arguments.keywords)
    return (bound(*values) or NONE) if takes_choices else distribute(cx, values, span, bound)


@cache
def _parameters(action: Callable[..., object]) -> inspect.Signature:
    return inspect.signature(action)


def _range(cx: Context, span: Span, first: Value, second: Value | None = None, step: Value = _ONE) -> Value:
    start, stop = (first, second) if second else (_ZERO, first)
    for value in (start, stop, step):
        if not is_numeric(value) or is_real(value):
            expr_of(cx, value, span)
    if numeric(step) == 0:
        raise cx.fault(
            ir.Fault.BAD_VALUE, span, "range() cannot have a step of 0", "use 1 or -1", is_literal(step)
        )
    return Range(start, stop, step)


def _enumerate(cx: Context, span: Span, values: Value, start: Value = _ZERO) -> Value:
    return sequences.make_iterator(cx, Enumerated(sequences.consume(cx, values, span), start))


def _reversed(cx: Context, span: Span, value: Value) -> Value:
    binary = partial(arithmetic.binary, cx, span=span)
    if isinstance(value, List):
        value = Window(value, _ZERO, stabilise(cx, sequences.length(cx, value, span), span), is_reversed=True)
    elif isinstance(value, Range) and numeric(value.step) == 1:
        last, before_first = (binary(ir.BinaryOp.SUBTRACT, end, _ONE) for end in (value.stop, value.start))
        value = Range(last, before_first, Constant(-1))
    elif isinstance(value, Range):
        value = sequences.range_value(sequences.constant_range(cx, value, span)[::-1])
    elif methods.special(cx, value, "__getitem__", span):
        return library.call(cx, "_backwards", span, value)
    elif isinstance(value, IteratorValue):
        raise sequences.not_a_sequence(value, span)
    else:
        value = Items(sequences.items_of(cx, value, span)[::-1])
    return sequences.make_iterator(cx, value)


def _zip(cx: Context, span: Span, *iterables: Value, strict: Value = FALSE) -> Value:
    sources = Items(tuple(sequences.consume(cx, stabilise(cx, each, span), span) for each in iterables))
    if numeric(strict):
        library.call(cx, "_require_same_length", span, sources)
    return sequences.make_iterator(cx, Zipped(sources))


def _text(is_repr: bool, cx: Context, span: Span, value: Value = _NO_TEXT, spec: Value = _NO_TEXT) -> Value:
    pieces = text.pieces_of(cx, stabilise(cx, value, span), span, string_of(spec) or "", is_repr)
    return text.make(cx, pieces, span)


def _in_base(letter: str) -> _Signature:
    return _Signature(
        lambda cx, span, x: _text(False, cx, span, x, Constant(f"#{letter}")), "give it one number"
    )


def _ord(cx: Context, span: Span, value: Value) -> Value:
    if len(character := string_of(value) or "") != 1:
        raise error_at(span, "ord() needs one character", "give it a string of length 1")
    return Constant(ord(character))


def _chr(cx: Context, span: Span, value: Value) -> Value:
    if (code := whole_constant(cx, value, span, "a character's code")) not in range(sys.maxunicode + 1):
        raise error_at(span, f"no character has the code {code}", "use 32 to 126")
    return Constant(chr(code))


def _type(cx: Context, span: Span, value: Value) -> Value:
    if (cls := class_of(value)) is None:
        raise error_at(span, "type() works only on objects of your own classes", "use isinstance()")
    return cls


def _marked(flag: str) -> _Signature:
    def mark(cx: Context, span: Span, function: Value) -> Value:
        setattr(_function(function, span), flag, True)
        return function

    return _Signature(mark, "put it just above 'def'")


def _isinstance(cx: Context, span: Span, value: Value, wanted: Value) -> Value:
    classes = wanted.items if isinstance(wanted, Items) else (wanted,)
    if not all(
        isinstance(cls, Class) or (isinstance(cls, Builtin) and cls.name in _TYPE_TESTS) for cls in classes
    ):
        raise error_at(
            span, "isinstance() works with classes, and with types such as int", "give it one of those"
        )
    if isinstance(value, Number) and any(
        cls == Builtin("bool") or getattr(cls, "is_int_enum", 0) for cls in classes
    ):
        cx.cache.kinds.rely_on(value)
        if value.kind is Scalar.INT:
            message = "the brick cannot tell a bool, or a member of an IntEnum, from a plain number"
            raise not_static(span, message, "compare it with the members, or use an Enum")
    lineage = owner.lineage() if (owner := class_of(value)) else []
    return Constant(
        any(_TYPE_TESTS[cls.name](value) if isinstance(cls, Builtin) else cls in lineage for cls in classes)
    )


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


_TASK_USAGE = "a task takes no arguments: share values through variables"
_BUILTINS = {
    "print": _Signature(printing.print_, "it takes values, and sep= and end=", True, True),
    "abs": _Signature(number_builtins.abs_, "write abs(x)"),
    "min": _Signature(partial(number_builtins.extreme, ir.BinaryOp.MIN), "write min(a, b) or min(values)"),
    "max": _Signature(partial(number_builtins.extreme, ir.BinaryOp.MAX), "write max(a, b) or max(values)"),
    "sum": _Signature(number_builtins.sum_, "write sum(values)"),
    "len": _Signature(lambda cx, span, x: sequences.length(cx, x, span), "write len(values)"),
    "divmod": _Signature(number_builtins.divmod_, "write divmod(a, b)"),
    "pow": _Signature(lambda cx, span, x, y: arithmetic.power(cx, x, y, span), "write x ** 2"),
    "int": _Signature(number_builtins.int_, "write int(x)"),
    "round": _Signature(number_builtins.round_, "write round(x)"),
    "float": _Signature(number_builtins.float_, "write float(x)"),
    "bool": _Signature(
        lambda cx, span, x=FALSE: truth_value(comparisons.truth(cx, x, span)), "write bool(x)", True
    ),
    "range": _Signature(_range, "write range(stop) or range(start, stop, step)"),
    "enumerate": _Signature(_enumerate, "write enumerate(values)"),
    "reversed": _Signature(_reversed, "write reversed(values)"),
    "zip": _Signature(_zip, "write zip(these, those)"),
    "iter": _Signature(
        lambda cx, span, x: sequences.make_iterator(cx, sequences.consume(cx, x, span)), "write iter(values)"
    ),
    "tuple": _Signature(
        lambda cx, span, x=_EMPTY: lists.make_tuple(sequences.items_of(cx, x, span), span),
        "write tuple(values)",
    ),
    "list": _Signature(
        lambda cx, span, x=_EMPTY: comprehensions.collect(cx, x, span), "write list(values)", False, True
    ),
    "str": _Signature(partial(_text, False), "write str(x)", True, True),
    "repr": _Signature(partial(_text, True), "write repr(x)", True, True),
    "format": _Signature(partial(_text, False), "write format(x, '.1f')", True, True),
    "hex": _in_base("x"),
    "bin": _in_base("b"),
    "ord": _Signature(_ord, "write ord(character)"),
    "chr": _Signature(_chr, "write chr(code)"),
    "type": _Signature(_type, "write type(value)"),
    "isinstance": _Signature(_isinstance, "write isinstance(value, SomeClass)", True),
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
    "typing.cast": _Signature(lambda cx, span, _, value: value, "write cast(type, value)", True, True),
    "typing.TypeVar": _Signature(lambda cx, span, name, *_, **__: Marker.ANNOTATION, "write TypeVar(name)"),
    "typing.NewType": _Signature(
        lambda cx, span, name, base: Builtin("unchanged"), "write NewType(name, int)"
    ),
    "dataclass": _Signature(records.dataclass_, "write @dataclass above a class"),
    "dataclass.with_options": _Signature(records.decorate, "write it above a class"),
    "dataclasses.field": _Signature(
        records.field_, "it takes default, default_factory, init, compare and repr"
    ),
    "dataclasses.replace": _Signature(objects.copy_with, "write replace(record, name=value)"),
    "namedtuple": _Signature(records.namedtuple_, 'write namedtuple("Point", "x y")'),
    "contextmanager": _marked("is_context_manager"),
    "shared": _marked("is_shared"),
    "unchanged": _Signature(lambda cx, span, value: value, "use it as a decorator"),
    "task": _Signature(tasks.make, "write @task above a function"),
    "task.start": _Signature(tasks.start, _TASK_USAGE),
    "task.stop": _Signature(tasks.stop, _TASK_USAGE),
    "task.running": _Signature(tasks.running, _TASK_USAGE),
}
