"""Looking a name up in a class and its bases, and the special methods behind operators and built-ins."""

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate import variables
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Cell
from rcxc.frontend.state.values import Class, Function, Method, Value, class_of


def class_cell(cx: Context, lineage: list[Class], name: str) -> Cell | None:
    for scope in (cls.scope for cls in lineage if cls.scope):
        if variables.is_bound(cx, scope, name):
            return scope.cells[name]
        if name in cx.inputs.changed_class_attributes:
            variables.assume_unbound(cx, variables.cell_in(cx, scope, name))
    return None


def special(cx: Context, value: Value, name: str, span: Span) -> Method | None:
    """A method such as `__add__`, if the value's class has it."""
    cls = class_of(value)
    cell = cls and class_cell(cx, cls.lineage(), name)
    function = cell and variables.load(cx, cell, span)
    return Method(function, value) if isinstance(function, Function) else None


def call_special(cx: Context, value: Value, name: str, span: Span, *arguments: Value) -> Value | None:
    method = special(cx, value, name, span)
    return method and cx.call(method, list(arguments), span)
