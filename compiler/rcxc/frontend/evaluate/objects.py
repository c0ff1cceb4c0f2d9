"""Calling a class. The result is an object with variables of its own, a record, or a place in a pool."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rcxc.diagnostics import Span, error_at
from rcxc.frontend.evaluate import arrays, attributes, library, methods, records, variables
from rcxc.frontend.evaluate.arguments import Arguments
from rcxc.frontend.evaluate.numbers import stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.lessons import Need
from rcxc.frontend.state.values import (
    Class,
    Descriptor,
    FieldSpec,
    Function,
    Instance,
    Items,
    Layout,
    Number,
    Record,
    TaskValue,
    Value,
    class_of,
    describe,
)
from rcxc.ir import nodes as ir

Call = Callable[[Value, Arguments], Value]


def construct(cx: Context, cls: Class, arguments: Arguments, span: Span, call: Call) -> Value:
    layout, has = cls.layout, partial(_has_method, cx, cls)
    fields = records.bind_fields(cx, cls, arguments, span) if layout and not has("__init__") else None
    if layout and layout.is_tuple and fields is not None:
        return Items(tuple(fields.values()), cls)
    is_value = cx.lessons.has(cls, Need.BY_VALUE) or bool(layout and _is_a_value(cx, cls, layout))
    if is_value and fields is not None and not has("__post_init__"):
        return Record(cls, tuple(fields), Items(tuple(fields.values())))
    cx.abort_folding()
    cx.routine.is_private = True
    made = (
        _from_pool(cx, cls, span)
        if cx.lessons.has(cls, Need.POOLED)
        else Instance(cls, cx.home(), cls.name, cx.key_at(span))
    )
    for name, value in (_class_defaults(cx, cls, span) | (fields or {})).items():
        attributes.store_field(cx, made, name, value, span)
    if is_exception := library.find(cx, "BaseException") in cls.lineage():
        arguments = replace(
            arguments, positional=[stabilise(cx, each, span) for each in arguments.positional]
        )
        attributes.store_field(cx, made, "args", Items(tuple(arguments.positional)), span)
    if fields is not None:
        methods.call_special(cx, made, "__post_init__", span)
    elif constructor := methods.special(cx, made, "__init__", span):
        call(constructor, arguments)
    elif (arguments.positional or arguments.keywords) and not is_exception:
        hint = "give the class an __init__, with two underscores on each side"
        raise error_at(span, f"{cls.name}() takes no arguments", hint)
    if not isinstance(made, Instance):
        return made
    for cell in made.fields.values():
        variables.freeze(cx, cell)
    if not is_value:
        return made
    names = tuple(name for name, cell in made.fields.items() if cx.env.get(cell))
    return Record(cls, names, Items(tuple(variables.load(cx, made.fields[name], span) for name in names)))


def copy_with(cx: Context, span: Span, value: Value, /, **changes: Value) -> Value:
    """`dataclasses.replace`, and a named tuple's `_replace`."""
    cls = class_of(value)
    if not (cls and cls.layout):
        raise error_at(span, f"replace() needs a dataclass, but this is {describe(value)}", "make a new one")
    value = stabilise(cx, value, span)
    kept = {
        each.name: records.field_of(cx, value, each.name, span)
        for each in cls.layout.fields
        if each.is_parameter
    }
    return construct(
        cx,
        cls,
        Arguments([], kept | changes),
        span,
        lambda f, given: cx.call(f, list(given.keywords.values()), span),
    )


def _has_method(cx: Context, cls: Class, name: str) -> bool:
    return methods.class_cell(cx, cls.lineage(), name) is not None


def _is_a_value(cx: Context, cls: Class, layout: Layout) -> bool:
    scopes = [base.scope for base in cls.lineage() if base.scope]
    has_tasks = any(
        isinstance(cx.env.shape_in(scope, name), TaskValue) for scope in scopes for name in scope.cells
    )
    return layout.has_equality and not has_tasks and (layout.is_frozen or variables.is_unchanging(cx, cls))


def _class_defaults(cx: Context, cls: Class, span: Span) -> dict[str, Value]:
    """`self.count += 1` may start from the class's value, so the object needs a copy from the beginning."""
    changing = (cls.changing_fields | cx.inputs.changed_attributes) - cx.inputs.changed_class_attributes
    cx.charge_items(len(changing), span)
    cells = {name: methods.class_cell(cx, cls.lineage(), name) for name in sorted(changing)}
    found = {name: variables.load(cx, cell, span) for name, cell in cells.items() if cell}
    return {
        n: value
        for n, value in found.items()
        if not isinstance(value, Function | Descriptor | TaskValue | FieldSpec)
    }


def _from_pool(cx: Context, cls: Class, span: Span) -> Value:
    """Nothing is ever given back, so a program that makes them without end stops when the pool is used up."""
    count, room, _ = records.pool_of(cx, cls, span)
    with library.locked(cx, cls, span):
        made = stabilise(cx, Number(ir.Load(count), cls), span)
        assert isinstance(made, Number)
        arrays.require_room(cx, room, made.expr, span, cx.state.is_doubtful)
        cx.emit(ir.Assign(count, ir.Binary(ir.BinaryOp.ADD, made.expr, ir.Const(1), span), span))
    return made
