"""The primitives that not every target, or not every port, can serve."""

from rcx._sensors import LIGHT, TOUCH
from rcxc.diagnostics import Diagnostic, Span, error_at
from rcxc.formats import lcd
from rcxc.frontend.evaluate.numbers import string_of
from rcxc.frontend.state.context import Context
from rcxc.frontend.state.errors import not_static
from rcxc.frontend.state.values import Value
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect

PANEL = {
    "buttons": "read the brick's buttons",
    "remote": "read the remote control's keys",
    "text": "show letters",
}


def require_panel(cx: Context, primitive: str, span: Span) -> None:
    capabilities = cx.inputs.capabilities
    if not capabilities.has_panel:
        raise error_at(
            span,
            f"this firmware does not let a program {PANEL[primitive]}",
            f"use --target {' or '.join(capabilities.roomier)}",
        )


def show_text(cx: Context, value: Value, span: Span) -> None:
    words = string_of(value)
    if words is None:
        raise not_static(
            span, "the display's text must be a constant string", "show a number with display.number(n)"
        )
    if strange := [character for character in words if character.upper() not in lcd.SHAPES]:
        raise error_at(
            span, f"the display cannot draw {strange[0]!r}", "use letters, digits, spaces and - _ = ?"
        )
    if len(words.rstrip()) > lcd.PLACES:
        message = f"the display has room for only {words[: lcd.PLACES]!r} of {words!r}"
        hint = f"use at most {lcd.PLACES} characters"
        cx.diagnostics.messages.append(Diagnostic(cx.frame.user_call or span, message, hint, "warning"))
    cx.emit(ir.Do(Effect.TEXT, tuple(map(ir.Const, lcd.picture_of(words.upper()))), span))


def claim_port(cx: Context, port: int, kind: int, span: Span) -> bool:
    """Says whether to set the port up. A light sensor's setting also serves a stacked touch sensor."""
    kinds = cx.cache.sensors.setdefault(port, {})
    others = {other: where for other, where in kinds.items() if other != kind}
    if others and {kind, *others} != {TOUCH, LIGHT}:
        first = next(iter(others.values()))
        raise error_at(
            span,
            f"Port.S{port + 1} has another kind of sensor already, from line {first.line}",
            "only a touch and a light sensor can share a port; raw() reads any sensor",
        )
    if others and kind not in kinds and port in cx.cache.ports_used_alone:
        raise error_at(
            span,
            f"the touch sensor on Port.S{port + 1} has been read already, as if it had the port alone",
            "make both sensors before using either",
        )
    kinds.setdefault(kind, span)
    return kind != TOUCH or not others


def is_stacked(cx: Context, port: int) -> bool:
    if len(cx.cache.sensors.get(port, ())) > 1:
        return True
    cx.cache.ports_used_alone.add(port)
    return False
