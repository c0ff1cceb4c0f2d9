"""The functions of `rcx._brick`."""

from rcx import _brick
from rcxc.diagnostics import Diagnostic, Span, error_at
from rcxc.frontend import locks
from rcxc.frontend.analysis.modules import Origin
from rcxc.frontend.evaluate.numbers import expr_of, numeric, whole_constant
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.values import Constant, Number, Value, is_static
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import CONSTANT_ARGUMENTS, Effect, Reading

LONGEST_WAIT = 24 * 60 * 60 * 1000

NAMES = frozenset(name for name in vars(_brick) if name[0] != "_")


def call(cx: Context, name: str, span: Span, *values: Value) -> Value | None:
    match name, values:
        case "is_constant", (value,):
            return Constant(is_static(value))
        case "largest_int", ():
            return Constant(cx.int_type.bounds.high)
        case "is_mentioned", (Constant(value=str() as attribute),):
            return Constant(attribute in cx.inputs.mentioned_attributes)
        case "warn", (Constant(value=str() as message), Constant(value=str() as hint)):
            if not any(caller.scope.file.origin is Origin.CORE for caller, _ in cx.state.call_stack[-2:-1]):
                cx.diagnostics.messages.append(
                    Diagnostic(cx.frame.user_call or span, message, hint, "warning")
                )
        case "acquire" | "release", (guarded,):
            lock = cx.cache.locks.setdefault(guarded, ir.Var("lock", span))
            cx.emit(ir.Assign(lock, locks.TAKEN if name == "acquire" else locks.FREE, span))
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
    if effect is Effect.SET_SENSOR:
        port, kind, _ = constants
        first_kind, first_span = cx.cache.sensors.setdefault(port, (kind, span))
        if first_kind != kind:
            raise error_at(
                span,
                f"Port.S{port + 1} has another kind of sensor already, from line {first_span.line}",
                "give each sensor a port of its own; raw() reads any sensor",
            )
    cx.routine.computes_times |= effect is Effect.TONE and not is_static(values[1])
    others = (expr_of(cx, value, span) for value in values[len(constants) :])
    cx.emit(ir.Do(effect, (*map(ir.Const, constants), *others), span))
