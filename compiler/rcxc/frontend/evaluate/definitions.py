"""`def`, `lambda` and `class`, enums included."""

import ast

from rcxc.diagnostics import Span, error_at
from rcxc.frontend import limits
from rcxc.frontend.evaluate import records, variables
from rcxc.frontend.evaluate.numbers import numeric, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Scope
from rcxc.frontend.state.errors import AlreadyReportedError
from rcxc.frontend.state.undoable import Frame
from rcxc.frontend.state.values import (
    Builtin,
    Class,
    Constant,
    Descriptor,
    Function,
    Layout,
    Marker,
    Member,
    TaskValue,
    Value,
    describe,
    is_static,
)

ENUM = Class("Enum", None, is_enum=True)
INT_ENUM = Class("IntEnum", None, is_enum=True, is_int_enum=True)


def make_function(cx: Context, node: ast.FunctionDef | ast.Lambda, name: str) -> Function:
    cx.abort_folding()
    cx.routine.is_private = True
    positional = [*node.args.posonlyargs, *node.args.args]
    with_default = [
        *zip(positional[len(positional) - len(node.args.defaults) :], node.args.defaults, strict=True),
        *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
    ]
    defaults = {
        parameter.arg: stabilise(cx, cx.evaluate(default), cx.span(default))
        for parameter, default in with_default
        if default is not None
    }
    owner = cx.frame.scope.defines
    return Function(f"{owner.name}.{name}" if owner else name, node, cx.frame.scope, defaults, cx.home())


def define(cx: Context, node: ast.FunctionDef | ast.ClassDef) -> None:
    decorators = [(cx.evaluate(decorator), cx.span(decorator)) for decorator in node.decorator_list]
    value: Value = (
        make_function(cx, node, node.name) if isinstance(node, ast.FunctionDef) else _make_class(cx, node)
    )
    for decorator, span in reversed(decorators):
        value = cx.call(decorator, [value], span)
    variables.store(cx, variables.cell_named(cx, node.name), value, cx.span(node))


def resolve_auto(cx: Context, value: Value, span: Span) -> Value:
    if value is not Marker.AUTO:
        return value
    scope = cx.frame.scope
    if scope.defines is None or not scope.defines.is_enum:
        raise error_at(span, "auto() works only inside an enum", "write a number")
    earlier = [numeric(member) for member in _member_values(cx, scope, span).values()]
    return Constant(max((number for number in earlier if number is not None), default=0) + 1)


def _make_class(cx: Context, node: ast.ClassDef) -> Class:
    cx.abort_folding()
    given: list[Value] = [
        base for base in map(cx.evaluate, node.bases) if base not in (Builtin("object"), Marker.ANNOTATION)
    ]
    is_tuple = given == [Marker.NAMED_TUPLE]
    given = [INT_ENUM] if given == [Builtin("int"), ENUM] else given
    base = None if is_tuple or not given else _base_of(cx, given, cx.span(node.bases[0]))
    cls = records.lasting_class(
        cx, (cx.frame.scope.key, node), node.name, is_made_once=cx.is_setup and cx.state.turn is None
    )
    cls.base, cls.layout = base, base.layout if base else None
    cls.is_enum, cls.is_int_enum = bool(base and base.is_enum), bool(base and base.is_int_enum)
    key = cx.frame.scope.key, node
    cls.scope = Scope(cx.file, cx.file.facts.scopes[node], cx.frame.scope, cx.home(), key, defines=cls)
    cls.assigned_fields = cx.file.facts.assigned_fields[node].union(base.assigned_fields if base else ())
    cls.changing_fields = cx.file.facts.changed_fields[node].union(base.changing_fields if base else ())
    failures = cx.diagnostics.failures
    with cx.inside(Frame(cls.scope, cx.frame.user_call, cx.frame.entry)):
        cx.run(node.body)
        if cls.is_enum:
            if cx.diagnostics.failures > failures:
                raise AlreadyReportedError
            _make_members(cx, cls, cls.scope, cx.span(node))
    if is_tuple:
        cls.layout = Layout(records.annotated_fields(cx, cls, cx.span(node)), is_tuple=True)
    return cls


def _base_of(cx: Context, given: list[Value], span: Span) -> Class:
    base, *others = given
    if others:
        raise error_at(
            span,
            "several base classes are not supported on the brick",
            "inherit from one, and keep the other in a field",
        )
    if not isinstance(base, Class) or base.members:
        raise error_at(
            span,
            f"a class cannot inherit from {describe(base)}",
            "inherit from a plain class, Enum or IntEnum",
        )
    if len(base.lineage()) > limits.BASE_CLASSES:
        message = f"a class may have {limits.BASE_CLASSES} classes above it at most"
        raise error_at(span, message, "inherit from one that is nearer the top")
    return base


def _member_values(cx: Context, scope: Scope, span: Span) -> dict[str, Value]:
    cx.charge_items(len(scope.cells), span)
    private = f"_{scope.defines.name.lstrip('_')}__" if scope.defines else ""
    values = {
        name: variables.load(cx, cell, span)
        for name, cell in scope.cells.items()
        if cx.env.get(cell) is not None and not (name[0] == "_" == name[-1] or name.startswith(private))
    }
    return {
        name: value
        for name, value in values.items()
        if not isinstance(value, Function | Descriptor | TaskValue)
    }


def _make_members(cx: Context, cls: Class, scope: Scope, span: Span) -> None:
    if "__init__" in scope.cells:
        raise error_at(span, "an enum cannot have an __init__", "use .value, or a method")
    values = _member_values(cx, scope, span)
    are_codes = all(
        isinstance(v, Constant) and type(v.value) is int and cx.int_type.holds(v.value)
        for v in values.values()
    )
    by_value: dict[Value | float, Member] = {}
    for name, value in values.items():
        number = numeric(value)
        if not is_static(value) or (cls.is_int_enum and not isinstance(number, int)):
            message = f"{cls.name}.{name} must be a {'whole number' if cls.is_int_enum else 'constant'}"
            raise error_at(span, message, "give it a number, or auto()")
        key = value if number is None else number  # 1, 1.0 and True are one value.
        code = int(number) if number is not None and (are_codes or cls.is_int_enum) else len(by_value)
        value = Constant(code) if are_codes or cls.is_int_enum else value
        cls.members[name] = by_value.setdefault(key, Member(cls, name, value, code))
        cx.env.set(scope.cells[name], Binding(cls.members[name], (), None, span))
