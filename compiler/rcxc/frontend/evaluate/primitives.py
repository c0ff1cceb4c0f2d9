"""The functions of `rcx._brick`."""

import math
from functools import partial

from rcx import _brick
from rcxc.diagnostics import Diagnostic, Span, error_at
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.evaluate import devices, library, list_primitives
from rcxc.frontend.evaluate.branches import distribute
from rcxc.frontend.evaluate.numbers import (
    expr_of,
    is_literal,
    is_real,
    numeric,
    truth_value,
    whole_constant,
    without_none,
)
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import (
    NONE,
    ArrayList,
    Constant,
    Number,
    Scalar,
    StaticList,
    Value,
    is_static,
    options_of,
)
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import CONSTANT_ARGUMENTS, Device, Effect, Reading

LONGEST_WAIT = 24 * 60 * 60 * 1000

NAMES = frozenset(name for name in vars(_brick) if name[0] != "_")


def call(cx: Context, name: str, values: list[Value], span: Span) -> Value:
    if name in list_primitives.FUNCTIONS:
        return list_primitives.FUNCTIONS[name](cx, span, *values) or NONE
    if name in devices.PANEL:
        devices.require_panel(cx, name, span)
    if name == "known":
        return without_none(cx, values[0], span)
    if name == "is_constant":
        return Constant(all(map(is_static, options_of(values[0]))))
    return distribute(cx, values, span, partial(_call, cx, name, span))


def _call(cx: Context, name: str, span: Span, *values: Value) -> Value | None:
    match name, values:
        case "is_float", (value,):
            return Constant(is_real(value))
        case "sign_bit", (Number(kind=Scalar.FLOAT) as real,):
            return Number(ir.SignBit(real.expr), Scalar.BOOL)
        case "sign_bit", (Number() as whole,):
            return truth_value(ir.Compare(ir.Relation.LESS, whole.expr, ir.Const(0)))
        case "sign_bit", (value,):
            return Constant(str(numeric(value)).startswith("-"))
        case "largest_int", ():
            return Constant(cx.int_type.bounds.high)
        case "is_mentioned", (Constant(value=str() as attribute),):
            return Constant(attribute in cx.inputs.mentioned_attributes)
        case "is_stacked", (port,):
            return Constant(devices.is_stacked(cx, _constant(cx, port, span)))
        case "text", (words,):
            devices.show_text(cx, words, span)
        case "on_pc", (Constant(value=str() as function), *operands):
            return _on_pc(cx, function, operands, span)
        case "warn", (Constant(value=str() as message), Constant(value=str() as hint)):
            if not any(caller.scope.file.origin is Origin.CORE for caller, _ in cx.state.call_stack[-2:-1]):
                cx.diagnostics.messages.append(
                    Diagnostic(cx.frame.user_call or span, message, hint, "warning")
                )
        case "declare", (Constant(value=str() as kind), *details):
            numbers = tuple(number for number in map(numeric, details) if isinstance(number, int | float))
            if len(numbers) == len(details):
                cx.cache.devices[Device(kind, numbers)] = None
        case "acquire" | "release", (guarded,):
            if not isinstance(guarded, StaticList):
                library.mark_lock(
                    cx,
                    guarded.columns if isinstance(guarded, ArrayList) else guarded,
                    name == "acquire",
                    span,
                )
        case "Watch", ():
            cx.abort_folding()
            cx.routine.is_private = True
            return ir.Watch("watch", span)
        case "restart", (ir.Watch() as watch,):
            cx.emit(ir.Restart(watch, span))
        case "elapsed" | "elapsed_seconds", (ir.Watch() as watch,):
            cx.routine.computes_times = True
            return Number(ir.Elapsed(watch, name == "elapsed_seconds"))
        case "elapsed_after", (ir.Watch() as watch, skipped):
            return Number(ir.Elapsed(watch, skipped=_constant(cx, skipped, span)))
        case "idle", ():
            cx.emit(ir.Idle(span))
        case "wait", (time,):
            _wait(cx, time, span)
        case _ if name.upper() in Reading.__members__:
            return Number(ir.Read(Reading[name.upper()], *(_constant(cx, value, span) for value in values)))
        case _:
            _do(cx, Effect[name.upper()], values, span)
    return None


def _on_pc(cx: Context, function: str, operands: list[Value], span: Span) -> Value:
    try:
        result = getattr(math, function)(*map(numeric, operands))
    except (ValueError, OverflowError, ZeroDivisionError, TypeError) as error:
        message, hint = f"{function}() fails here: {error}", "check its arguments"
        raise cx.fault(ir.Fault.BAD_VALUE, span, message, hint, is_literal(*operands)) from None
    return Constant(result, is_literal(*operands))


def _constant(cx: Context, value: Value, span: Span) -> int:
    return whole_constant(cx, value, span, "this port or setting")


def _wait(cx: Context, time: Value, span: Span) -> None:
    constant = numeric(time)
    if not isinstance(constant, int):
        cx.routine.computes_times = True
        cx.emit(ir.Wait(expr_of(cx, time, span), span))
    elif constant > LONGEST_WAIT:
        raise error_at(
            span, "a wait may last a day at most", "the time is in milliseconds; for ever is 'while True'"
        )
    elif constant > 0:
        cx.emit(ir.Wait(ir.Const(int(constant)), span))


def _do(cx: Context, effect: Effect, values: tuple[Value, ...], span: Span) -> None:
    constants = [_constant(cx, value, span) for value in values[: CONSTANT_ARGUMENTS.get(effect, 0)]]
    if effect is Effect.SET_SENSOR and not devices.claim_port(cx, constants[0], constants[1], span):
        return
    cx.routine.computes_times |= effect is Effect.TONE and not is_static(values[1])
    others = (expr_of(cx, value, span) for value in values[len(constants) :])
    cx.emit(ir.Do(effect, (*map(ir.Const, constants), *others), span))
