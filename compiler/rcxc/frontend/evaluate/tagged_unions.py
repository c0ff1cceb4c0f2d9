"""Variables that switch between objects while the program runs.

Each assignment also sets the variable's tag. Where paths join, the variable becomes a `Choice` on that tag.
"""

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import expr_of, string_of
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Home, Tag
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Builtin,
    Choice,
    Class,
    Constant,
    Function,
    Instance,
    Method,
    Module,
    Number,
    StaticList,
    TaskValue,
    Value,
    is_static,
    options_of,
)
from rcxc.ir import nodes as ir


class MoreOptionsError(Exception):
    """The task being written gives a cell another object, so it must be written again to expect that."""

    def __init__(self, cell: Cell, binding: Binding) -> None:
        self.cell, self.binding = cell, binding


def can_tag(cell: Cell, value: Value) -> bool:
    return not cell.is_once and all(
        is_static(each) and outlives(each, cell.home) for each in options_of(value)
    )


def outlives(value: Value, home: Home) -> bool:
    """With no heap, a line that runs again makes its object in the same storage, overwriting the old one."""
    match value:
        case Instance(home=own) | StaticList(home=own) | ArrayList(home=own) | Function(home=own):
            return own.serial < home.serial or (own.routine is home.routine and own.loop == home.loop)
        case Method():
            return isinstance(value.receiver, Instance) and outlives(value.receiver, home)
        case TaskValue():
            return outlives(value.target, home)
        case Builtin():
            return value.receiver is None or outlives(value.receiver, home)
    return value == NONE or isinstance(value, Class | Module) or string_of(value) is not None


def write(cx: Context, cell: Cell, value: Value, span: Span) -> Binding:
    tag = cell.tag = cell.tag or Tag(ir.Var(cell.name, span))
    options = options_of(value)
    cx.charge(span, len(options))
    for option in options:
        tag.codes.setdefault(option, len(tag.codes))
    code = distribute(cx, [value], span, lambda option: Constant(tag.codes[option]))
    cx.assign(tag.var, Number(expr_of(cx, code, span)), span)
    # Other routines are written for all that the cell might hold, so their view must not narrow.
    state, is_shared = cx.env.get(cell), cell.home.routine is not cx.routine or cell in cx.cache.read_by_tasks
    earlier = [state.shape] if is_shared and isinstance(state, Binding) and state.tag else []
    return Binding(tag.shape_for(value, *earlier), (), None, span, tag)


def read(tag: Tag, shape: Value, span: Span) -> Value:
    if not isinstance(shape, Choice):
        return shape
    codes = [tag.codes[option] for option in shape.options]
    selector: ir.Expr = ir.Load(tag.var)
    if codes[-1] >= len(codes):
        places = tuple(sum(code < other for code in codes) for other in range(codes[-1] + 1))
        selector = ir.Element(ir.LookupTable("choice", places), selector, span)
    return Choice(Number(selector), shape.options)
