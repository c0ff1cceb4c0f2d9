"""Gives a value the numbers of a wider shape, as `unify` makes them."""

from functools import partial

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate.numbers import is_real, selected, stabilise
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.shapes import Keep, as_float, as_number, holes_in, split, zero_for
from rcxc.frontend.state.unification import family
from rcxc.frontend.state.values import Choice, Hole, Number, Value, is_static, options_of, parts
from rcxc.ir import nodes as ir


def fits(cx: Context, value: Value, shape: Value) -> bool:
    options = {family(option): option for option in options_of(shape)}
    return all(
        family(each) in options and _fits_option(cx, each, options[family(each)])
        for each in options_of(value)
    )


def coerce(cx: Context, value: Value, shape: Value, span: Span) -> list[Number]:
    """A stable number for each hole. Those of the options that the value does not take are 0."""
    if is_static(shape):
        return []
    if isinstance(value, Choice):
        return _coerce_choice(cx, value, shape, span)
    if isinstance(shape, Hole):
        number = (as_float if shape.is_float else as_number)(cx, stabilise(cx, value, span))
        assert number is not None
        return [number]
    if not isinstance(shape, Choice):
        pairs = zip(parts(value), parts(shape), strict=True)
        return [number for part, wanted in pairs for number in coerce(cx, part, wanted, span)]
    place = [family(option) for option in shape.options].index(family(value))
    numbers = [Number(ir.Const(place), is_stable=True)]
    for other, option in enumerate(shape.options):
        numbers += coerce(cx, value, option, span) if other == place else map(_zero, holes_in(option))
    return numbers


def _fits_option(cx: Context, value: Value, shape: Value) -> bool:
    if isinstance(shape, Hole):
        if isinstance(value, Hole):
            return shape.is_float or not value.is_float
        return (
            bool(as_float(cx, value)) if shape.is_float else bool(as_number(cx, value)) and not is_real(value)
        )
    if is_static(shape) and is_static(value):
        return value == shape
    return bool(parts(shape)) and all(map(partial(fits, cx), parts(value), parts(shape)))


def _zero(hole: Hole) -> Number:
    return Number(zero_for(hole.is_float), hole.kind, is_stable=True)


def _coerce_choice(cx: Context, choice: Choice, shape: Value, span: Span) -> list[Number]:
    stable = stabilise(cx, choice, span)
    assert isinstance(stable, Choice)
    own, numbers = split(cx, stable, Keep.ALL)
    if own == shape:
        return numbers
    rows = [coerce(cx, option, shape, span) for option in stable.options]
    columns = (
        column[0]
        if len({number.expr for number in column}) == 1
        else selected(cx, stable.selector, list(column), span)
        for column in zip(*rows, strict=True)
    )
    return [number for column in columns for number in split(cx, stabilise(cx, column, span), Keep.ALL)[1]]
