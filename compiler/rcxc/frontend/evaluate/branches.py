"""Control flow: two-way branches, dispatch on a `Choice`, and jumps."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from rcxc.diagnostics import Span
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    is_real,
    is_zero_or_one,
    selected,
    stabilise,
    whole_constant,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.environment import Changes
from rcxc.frontend.state.errors import UnreachableError
from rcxc.frontend.state.shapes import (
    Keep,
    as_float,
    as_number,
    common_hole,
    fill,
    join_kinds,
    split,
    zero_for,
)
from rcxc.frontend.state.undoable import Cleanup, Exit, Jump
from rcxc.frontend.state.unification import family
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Choice,
    Constant,
    Number,
    Value,
    is_static,
    parts,
    with_parts,
)
from rcxc.ir import nodes as ir

LINEAR_DISPATCH = 4  # With more options, a binary search takes fewer tests.
CHEAP_WRITES = 4  # So many entries of the undo log cost as much to copy as one item.

_NOTHING: Changes = {}
Action = Callable[[], Value | None]


class Condition(NamedTuple):
    """A test, and what `:=` in it has certainly assigned once the outcome is known."""

    expr: ir.Expr
    if_true: Changes = _NOTHING
    if_false: Changes = _NOTHING


@dataclass
class Arm:
    body: list[ir.Stmt]
    value: Value
    changes: Changes | None  # None if its end is unreachable.


def branch(cx: Context, condition: ir.Expr, span: Span, then: Action, otherwise: Action) -> Value:
    if isinstance(condition, ir.Const):
        return (then if condition.value else otherwise)() or NONE
    return join_two(cx, condition, span, fork(cx, [then, otherwise]))


def join_two(cx: Context, condition: ir.Expr, span: Span, arms: list[Arm]) -> Value:
    if numbers := _plain_numbers(cx, arms):
        return Number(
            _select(condition, *(number.expr for number in numbers)), join_kinds([n.kind for n in numbers])
        )
    value = _common_value(cx, arms, span)
    cx.emit(ir.If(condition, tuple(arms[0].body), tuple(arms[1].body), span))
    return _if_reached(cx, value)


def choose(cx: Context, choice: Choice, span: Span, action: Callable[[Value], Value | None]) -> Value:
    """Apply `action` to each option, and emit a dispatch on the selector."""
    cx.charge(span, len(choice.options))
    selector, *_ = stable = [stabilise(cx, part, span) for part in parts(choice)]
    index = expr_of(cx, selector, span)
    options = with_parts(choice, stable)
    assert isinstance(options, Choice)
    arms = fork(cx, [partial(action, option) for option in options.options])
    values = tuple(arm.value for arm in arms)
    if not any(arm.body for arm in arms):
        if all(map(is_static, values)):
            return among_constants(cx, values, selector, span)
        if choice.payloads and (numbers := _plain_numbers(cx, arms)):
            if len(numbers) > 2:
                return selected(cx, selector, numbers, span)
            either = _select(index, numbers[-1].expr, numbers[0].expr)
            return Number(either, join_kinds([number.kind for number in numbers]))
    value = _common_value(cx, arms, span)
    cx.state.body += _dispatch(index, arms, 0, span)
    return _if_reached(cx, value)


def among_constants(cx: Context, values: tuple[Value, ...], selector: Value, span: Span) -> Value:
    """`values[selector]`, for a selector that is valid and stable."""
    index, distinct = expr_of(cx, selector, span), tuple(dict.fromkeys(values))
    if len(distinct) == 1:
        return values[0]
    if found := table_lookup(cx, values, index, "table", span):
        return found
    if isinstance(first := values[0], ArrayList) and first.start and len(set(map(family, values))) == 1:
        starts = [whole_constant(cx, parts(row)[0], span, "a row") for row in values]
        if starts != [place * first.row_length for place in range(len(starts))]:
            return replace(first, start=among_constants(cx, tuple(map(Constant, starts)), selector, span))
        return replace(
            first, start=Number(ir.Binary(ir.BinaryOp.MULTIPLY, index, ir.Const(first.row_length), span))
        )
    if len(distinct) < len(values) and all(isinstance(value, Constant) for value in values):
        places = ir.LookupTable("choice", tuple(map(distinct.index, values)))
        return Choice(Number(ir.Element(places, index, span)), distinct)
    return Choice(selector, values)


def distribute(
    cx: Context, values: Sequence[Value], span: Span, action: Callable[..., Value | None]
) -> Value:
    """Call `action` with these values, once for each combination of their options."""
    place = next((place for place, value in enumerate(values) if isinstance(value, Choice)), None)
    if place is None:
        return action(*values) or NONE
    stable = [stabilise(cx, value, span) for value in values]
    choice = stable[place]
    assert isinstance(choice, Choice)
    before, after = stable[:place], stable[place + 1 :]
    return choose(cx, choice, span, lambda option: distribute(cx, [*before, option, *after], span, action))


def table_lookup(
    cx: Context, values: tuple[Value, ...], index: ir.Expr, name: str, span: Span
) -> Number | None:
    """`values[index]`, if they are constants that the brick can hold."""
    numbers = [number for value in values if (number := as_number(cx, value))]
    codes = tuple(number.expr.value for number in numbers if isinstance(number.expr, ir.Const))
    if len(codes) < len(values) or common_hole(cx, values) is None:
        return None
    return Number(ir.Element(ir.LookupTable(name, codes), index, span), join_kinds([n.kind for n in numbers]))


def fork(cx: Context, actions: Sequence[Action]) -> list[Arm]:
    """Run each action from the present state, and join their paths."""
    checkpoint = cx.env.checkpoint()
    arms = []
    for action in actions:
        with cx.conditionally(), cx.capture() as body:
            try:
                value = action() or NONE
            except UnreachableError:
                value = NONE
        arms.append(Arm(body, value, cx.env.changes_since(checkpoint) if cx.env.is_reachable else None))
        cx.env.undo(checkpoint)
    cx.env.merge(checkpoint, [arm.changes for arm in arms if arm.changes is not None])
    return arms


def jump(cx: Context, exit: Exit, span: Span) -> None:
    unwind(cx, exit.handlers)
    if not cx.env.is_reachable:
        return
    if exit.guards != cx.guards:
        cx.charge_items(cx.env.writes_since(exit.checkpoint) // CHEAP_WRITES, span)
        cx.state.jumps.append(Jump(exit, cx.env.changes_since(exit.checkpoint)))
    cx.state.body.append(exit.jump(exit.label, span))
    cx.env.is_reachable = False


def unwind(cx: Context, kept: int) -> None:
    """Write the clean-ups that a jump passes on its way out."""
    handlers = cx.state.handlers
    for depth in reversed(range(kept, len(handlers))):
        if isinstance(handler := handlers[depth], Cleanup) and handler.on_jump and cx.env.is_reachable:
            with cx.state.override(handlers=handlers[:depth]):
                handler.on_jump()


def take_jumps(cx: Context, exit: Exit) -> list[Jump]:
    taken = [jump for jump in cx.state.jumps if jump.exit is exit]
    if taken:
        cx.state.jumps[:] = [jump for jump in cx.state.jumps if jump.exit is not exit]
    return taken


def join_jumps(cx: Context, exit: Exit) -> bool:
    """Join the paths that jumped here with the present one. The result says whether any did."""
    paths = [jump.changes for jump in take_jumps(cx, exit)]
    if not paths:
        return False
    if cx.env.is_reachable:
        paths.append(cx.env.changes_since(exit.checkpoint))
    cx.env.undo(exit.checkpoint)
    cx.env.merge(exit.checkpoint, paths)
    return True


@contextmanager
def block(cx: Context, name: str, span: Span) -> Iterator[Exit]:
    """Code that may be left early. It becomes a `Block` only if the exit is conditional."""
    exit = Exit(ir.Label(name), cx.env.checkpoint(), cx.guards, handlers=len(cx.state.handlers))
    try:
        with cx.capture() as body:
            try:
                yield exit
            except UnreachableError:
                cx.env.is_reachable = False
    except Exception:
        take_jumps(cx, exit)
        raise
    ends_with_jump = bool(body) and isinstance(body[-1], ir.Break) and body[-1].label is exit.label
    if ends_with_jump:
        body.pop()
    if join_jumps(cx, exit):
        cx.state.body.append(ir.Block(exit.label, tuple(body), span))
    else:
        cx.state.body += body
        cx.env.is_reachable |= ends_with_jump


def _if_reached(cx: Context, value: Value) -> Value:
    if not cx.env.is_reachable:
        raise UnreachableError
    return value


def _plain_numbers(cx: Context, arms: list[Arm]) -> list[Number]:
    values = tuple(arm.value for arm in arms)
    if any(arm.body for arm in arms):
        return []
    if _meet_as_floats(cx, values):
        return [number for value in values if (number := as_float(cx, value))]
    return [number for value in values if (number := as_number(cx, value))] if common_hole(cx, values) else []


def _meet_as_floats(cx: Context, values: tuple[Value, ...]) -> bool:
    """Constants alone stay a choice, which keeps their precision and needs no float on the brick."""
    return (
        any(map(is_real, values)) and not all(map(is_static, values)) and all(as_float(cx, v) for v in values)
    )


def _select(condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    if otherwise == ir.Const(0) and is_zero_or_one(then):
        return ir.Logical(True, condition, then)
    if then == ir.Const(1) and is_zero_or_one(otherwise):
        return ir.Logical(False, condition, otherwise)
    return ir.Select(condition, then, otherwise)


def _common_value(cx: Context, arms: list[Arm], span: Span) -> Value:
    """One value for all the arms; each gets the statements that fill it in."""
    live = [arm for arm in arms if arm.changes is not None]
    if _meet_as_floats(cx, tuple(arm.value for arm in live)):
        for arm in live:
            arm.value = as_float(cx, arm.value) or arm.value
    pieces = [split(cx, arm.value, Keep.TABLES) for arm in live]
    if not live:
        return NONE
    is_uniform = all(shape == pieces[0][0] for shape, _ in pieces)
    variables = [ir.Var("value", span) for _ in pieces[0][1]] if is_uniform else [ir.Var("choice", span)]
    if not is_uniform:
        pieces = [split(cx, arm.value, Keep.ALL) for arm in live]
    payloads = [[ir.Var("value", span) for _ in numbers] for _, numbers in pieces]
    for place, (arm, (_, numbers)) in enumerate(zip(live, pieces, strict=True)):
        with cx.capture() as ending:
            given = [(variables[0], Number(ir.Const(place)))] if not is_uniform else []
            for variable, number in (
                *given,
                *zip(variables if is_uniform else payloads[place], numbers, strict=True),
            ):
                cx.assign(variable, number, span)
        arm.body += ending
    if is_uniform:
        return fill(pieces[0][0], map(cx.load, variables))
    # A choice is copied whole, so the numbers of the options that were not chosen need a value too.
    for variable in (variable for payload in payloads for variable in payload):
        cx.emit(ir.Assign(variable, zero_for(variable.type is ir.Type.FLOAT), span))
    options = (fill(shape, map(cx.load, own)) for (shape, _), own in zip(pieces, payloads, strict=True))
    return Choice(cx.load(variables[0]), tuple(options))


def _dispatch(index: ir.Expr, arms: list[Arm], first: int, span: Span) -> ir.Body:
    if len(arms) == 1:
        return tuple(arms[0].body)
    half = 1 if len(arms) <= LINEAR_DISPATCH else len(arms) // 2
    relation, bound = (ir.Relation.EQUAL, first) if half == 1 else (ir.Relation.LESS, first + half)
    then = _dispatch(index, arms[:half], first, span)
    otherwise = _dispatch(index, arms[half:], first + half, span)
    return (ir.If(ir.Compare(relation, index, ir.Const(bound)), then, otherwise, span),)
