"""Matching a call's arguments with a function's parameters."""

import ast
from dataclasses import dataclass, field, replace

from rcxc.diagnostics import Span, did_you_mean, error_at
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.analysis.scopes import last_name, parameters_of
from rcxc.frontend.evaluate import library
from rcxc.frontend.evaluate.numbers import (
    WHOLE,
    collapse,
    hint_for_number,
    is_literal,
    is_numeric,
    is_real,
    numeric,
    reading_of,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import (
    NONE,
    Builtin,
    Choice,
    Class,
    Function,
    Items,
    TaskValue,
    Value,
    class_of,
    describe,
    function_name,
)

_TIMES = ("time", "duration", "timeout", "milliseconds")
_SHORTEST_WAIT = 10
# The rest of the library rounds what it is given.
_KEEP_FLOATS = ("rcx._math", "rcx._clock", "rcx._statistics", "rcx.random", library.FLOATS)


@dataclass
class Arguments:
    positional: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)
    nodes: dict[int | str, ast.expr] = field(default_factory=dict)  # By position or keyword, for messages.

    def after(self, receiver: Value) -> "Arguments":
        nodes = {key + 1 if isinstance(key, int) else key: node for key, node in self.nodes.items()}
        return Arguments([receiver, *self.positional], self.keywords, nodes)

    def span(self, cx: Context, key: int | str, whole_call: Span) -> Span:
        return cx.span(self.nodes[key]) if key in self.nodes else whole_call


def bind(cx: Context, function: Function, arguments: Arguments, span: Span) -> dict[str, Value]:
    """A value for each parameter, in the order of the definition."""
    signature = function.node.args
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    named = [parameter.arg for parameter in (*signature.args, *signature.kwonlyargs)]
    values = dict(zip(positional, arguments.positional, strict=False))
    keys: dict[str, int | str] = {name: place for place, name in enumerate(values)}
    extra = arguments.positional[len(positional) :]
    if signature.vararg:
        values[signature.vararg.arg] = Items(tuple(extra))
    elif extra:
        raise _signature_error(
            function, "is given too many arguments", arguments.span(cx, len(positional), span)
        )
    for name, value in arguments.keywords.items():
        where = arguments.span(cx, name, span)
        if name not in named:
            raise _signature_error(function, f"has no parameter '{name}'", where, did_you_mean(name, named))
        if name in values:
            raise _signature_error(function, f"is given '{name}' twice", where)
        values[name], keys[name] = value, name

    bound = {}
    is_checked = function.scope.file.origin is not Origin.USER and cx.file.origin is Origin.USER
    for parameter in parameters_of(function.node):
        name = parameter.arg
        if name not in values and name not in function.defaults:
            raise _signature_error(function, f"needs a value for '{name}'", span)
        bound[name] = values[name] if name in values else function.defaults[name]
        if is_checked and name in keys and parameter.annotation:
            where = arguments.span(cx, keys[name], span)
            bound[name] = _checked(
                cx, function, parameter, bound[name], arguments.nodes.get(keys[name]), where
            )
    return bound


def _shown_name(function: Function) -> str:
    return function.name.removesuffix(".__init__").rpartition(".")[2]


def _signature_error(function: Function, problem: str, span: Span, suggestion: str = "") -> Exception:
    name = _shown_name(function)
    parameters = [parameter.arg for parameter in parameters_of(function.node)]
    if function.scope.defines and parameters[:1] != ["self"]:
        hint = "a method's first parameter is 'self'"
    else:
        hint = f"call it as {name}({', '.join(parameter for parameter in parameters if parameter != 'self')})"
    return error_at(span, f"{name}() {problem}", suggestion or hint)


def _checked(
    cx: Context, function: Function, parameter: ast.arg, value: Value, node: ast.expr | None, span: Span
) -> Value:
    """The library's annotations are enforced, so that a wrong argument is named as such."""
    annotation = parameter.annotation
    if function.scope.file.name in library.MODULES or last_name(annotation or parameter) in ("Any", "object"):
        return value
    if isinstance(value, Choice) and not isinstance(annotation, ast.BinOp):
        value = collapse(cx, value, span) if value.payloads else without_none(cx, value, span)
    if isinstance(value, Choice):
        return replace(
            value, options=tuple(_checked(cx, function, parameter, o, node, span) for o in value.options)
        )
    if isinstance(annotation, ast.BinOp):  # `X | None`
        if value == NONE:
            return value
        annotation = annotation.left
    assert annotation is not None
    wanted = last_name(annotation.value if isinstance(annotation, ast.Subscript) else annotation)
    name = _shown_name(function)
    if wanted in ("int", "bool", "float", "Real"):
        if is_real(value) and wanted != "Real" and function.scope.file.name not in _KEEP_FLOATS:
            return _whole(cx, name, parameter.arg, value, wanted == "float", span)
        if not is_numeric(value):
            message = f"{name}() needs a number for '{parameter.arg}', but this is {describe(value)}"
            raise error_at(span, message, hint_for_number(value))
    elif wanted == "Callable":
        if reading := reading_of(value):
            message = f"{name}() needs a function, but this is {describe(value)}"
            raise error_at(span, message, f"give one that reads it, such as a lambda with .{reading} in it")
        if not (function_name(value) or class_of(value)):
            raise error_at(
                span, f"{name}() needs a function, but this is {describe(value)}", _as_function(value, node)
            )
    elif isinstance(cls := cx.env.shape_in(function.scope.module, wanted), Class) and not _is_a(value, cls):
        members = ", ".join(f"{cls.name}.{member}" for member in cls.members)
        example = value if isinstance(value, Class) and cls in value.lineage() else cls
        hint = f"use one of {members}" if members else f"make one, as in {example.name}(...)"
        raise error_at(
            span, f"{name}() needs a {cls.name} for '{parameter.arg}', but this is {describe(value)}", hint
        )
    return value


def _whole(cx: Context, function: str, parameter: str, value: Value, takes_floats: bool, span: Span) -> Value:
    """A float that was written out may be meant in other units: `wait(0.5)`, or `dc(0.8)`."""
    number, hint = numeric(value), ""
    if number is not None and is_literal(value):
        if parameter in _TIMES and 0 < number < _SHORTEST_WAIT:
            hint = f"times are milliseconds: for {number:g} seconds write {round(number * 1000)}"
        elif parameter == "duty" and 0 < abs(number) < 1:
            hint = f"power is in percent: write {round(number * 100)}"
    # `0.29 * 100` is meant as 29.
    if not hint and (takes_floats or (number is not None and abs(number - round(number)) < 1e-9)):
        return cx.call(Builtin("round"), [value], span)
    shown = "a float" if number is None else f"the float {number!r}"
    raise error_at(span, f"{function}() needs a whole number, but this is {shown}", hint or WHOLE)


def _as_function(value: Value, node: ast.expr | None) -> str:
    if isinstance(value, TaskValue):
        return "to wait for a task, write lambda: not the_task.running()"
    if isinstance(node, ast.Call) and not (node.args or node.keywords):
        return f"leave out the brackets, so that it can be called again and again: {ast.unparse(node.func)}"
    return (
        f"wrap it, so that it can be tested again and again: lambda: {ast.unparse(node) if node else '...'}"
    )


def _is_a(value: Value, cls: Class) -> bool:
    own = class_of(value)
    return is_numeric(value) if cls.is_int_enum else own is not None and cls in own.lineage()
