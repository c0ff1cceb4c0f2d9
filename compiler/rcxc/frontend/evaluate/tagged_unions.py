"""Variables that switch between objects while the program runs.

Each assignment also sets the variable's tag. Where paths join, the variable becomes a `Choice` on that tag.
"""

from itertools import accumulate

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import chain, expr_of, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Binding, Cell, Home, Tag
from rcxc.frontend.state.values import (
    NONE,
    Builtin,
    Choice,
    Constant,
    Function,
    Instance,
    Method,
    Number,
    NumberList,
    TaskValue,
    Value,
    options_of,
)
from rcxc.ir import nodes as ir


class MoreOptionsError(Exception):
    """The task being written gives a cell another object, so it must be written again to expect that."""

    def __init__(self, cell: Cell, binding: Binding) -> None:
        self.cell, self.binding = cell, binding


def can_tag(cell: Cell, value: Value) -> bool:
    return not cell.is_once and all(_outlives(option, cell.home) for option in options_of(value))


def _outlives(value: Value, home: Home) -> bool:
    """With no heap, a line that runs again makes its object in the same storage, overwriting the old one."""
    match value:
        case Instance(home=own) | NumberList(home=own) | Function(home=own):
            return own.serial < home.serial or (own.routine is home.routine and own.loop == home.loop)
        case Method():
            return isinstance(value.receiver, Instance) and _outlives(value.receiver, home)
        case TaskValue():
            return _outlives(value.target, home)
        case Builtin():
            return value.receiver is None or _outlives(value.receiver, home)
    return value == NONE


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


def without_none(cx: Context, choice: Choice, span: Span) -> Value:
    """Drop `None` from the options, with a run-time check: the program has usually tested for it already."""
    others = tuple(option for option in choice.options if option != NONE)
    gaps = [place for place, option in enumerate(choice.options) if option == NONE]
    if not (others and gaps):
        return choice
    selector = expr_of(cx, stabilise(cx, choice.selector, span), span)
    is_none = chain(False, [ir.Compare(ir.Relation.EQUAL, selector, ir.Const(place)) for place in gaps])
    failure = ir.Fail(ir.Fault.BAD_VALUE, cx.frame.user_call or span, "this is None")
    cx.emit(ir.If(is_none, (failure,), (), span))
    if len(others) == 1:
        return others[0]
    if len(gaps) > 1:
        places = tuple(accumulate((int(option != NONE) for option in choice.options[:-1]), initial=0))
        return Choice(Number(ir.Element(ir.LookupTable("choice", places), selector, span)), others)
    gap = ir.Compare(ir.Relation.GREATER, selector, ir.Const(gaps[0])) if gaps[0] else ir.Const(1)
    return Choice(Number(ir.Binary(ir.BinaryOp.SUBTRACT, selector, gap, span)), others)
