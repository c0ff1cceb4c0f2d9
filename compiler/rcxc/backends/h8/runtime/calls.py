"""The code for each of the IR's primitives, and for `Fail`."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from rcx._ports import MotorMode
from rcxc.formats.h8.nodes import Absolute, Data, Item, Symbol, op
from rcxc.formats.h8.parser import parse_items
from rcxc.ir.nodes import Fault
from rcxc.ir.primitives import Effect, Reading

SCRATCH = frozenset(range(4))  # The registers that a routine of the runtime may destroy.
LARGEST_LINE = 9999  # The display has no room for more.

# The ROM's numbers for the types of sensor that need power, and for the modes.
_POWERED_TYPES = (3, 4)
_RAW, _BOOLEAN, _EDGES, _PERCENT, _CELSIUS, _ANGLE = 0x00, 0x20, 0x40, 0x80, 0xA0, 0xE0
_COUNTERS = {_EDGES: "rt_edges", _ANGLE: "rt_steps"}
_CONVERSIONS = {_PERCENT: "rt_percent", _CELSIUS: "rt_tenths_celsius"}
_LATCH_BITS = {MotorMode.FORWARD: 0xAA, MotorMode.REVERSE: 0x55, MotorMode.BRAKE: 0xFF, MotorMode.COAST: 0}
_ROUTINES = {
    Effect.TONE: "rt_tone",
    Effect.PRINT: "rt_print",
    Effect.SHOW: "rt_show",
    Effect.CLEAR_DISPLAY: "rt_clear_display",
    Effect.SEED: "rt_seed",
    Effect.SEND_MESSAGE: "rt_send_message",
}


class Call(NamedTuple):
    items: tuple[Item, ...]
    destroys: frozenset[int]  # The numbers of registers.


def raw_reading(port: int) -> Absolute:
    return Absolute(Symbol(f"rt_raw_{port}"))


def read(reading: Reading, argument: int, sensor_modes: Mapping[int, int]) -> Call:
    """The result is in r0. `sensor_modes` has the mode that the program sets for each port."""
    match reading:
        case Reading.SENSOR_RAW:
            return _code(f"mov.w {raw_reading(argument)}, r0")
        case Reading.SENSOR_BOOLEAN:
            return _code(f".global rt_edges_{argument}", f"mov.w @rt_count_{argument}+2, r0")
        case Reading.SENSOR_VALUE:
            return _sensor_value(argument, sensor_modes.get(argument, _RAW))
        case Reading.BATTERY:
            return _code("bsr rt_battery")
        case Reading.TICKS:
            return _code("bsr rt_ticks")
        case Reading.RANDOM:
            return _code(f"mov.w #{argument}, r0", "bsr rt_random")
        case Reading.MESSAGE:
            return _code("mov.w @rt_message, r0")
        case Reading.BUTTONS:
            return _code("mov.b @rt_buttons:8, r0l", "rotl r0l", "rotl r0l", "and #3, r0l", "mov.b #0, r0h")
        case Reading.REMOTE:
            return _code("mov.w @rt_remote, r0")
        case Reading.HEARD if argument == 0:
            return _code("bsr rt_look_for_heard")
        case Reading.HEARD:
            return _code(f"mov.b @rt_heard+{argument}, r0l", "mov.b #0, r0h")


def do(effect: Effect, constants: Sequence[int] = (), is_float: bool = False) -> Call:
    """The arguments that are not constants are words in r0 and r1, or 32 bits to log, show or seed."""
    match effect, constants:
        case Effect.MOTOR, [mask, mode]:
            routine = "rt_motor" if mode in (MotorMode.FORWARD, MotorMode.REVERSE) else "rt_hold_motor"
            return _code(f"mov.w #{mask << 8 | _LATCH_BITS[MotorMode(mode)]:#06x}, r1", f"bsr {routine}")
        case Effect.SET_SENSOR, [port, kind, mode]:
            return _set_sensor(port, kind in _POWERED_TYPES, mode)
        case Effect.CLEAR_SENSOR, [port]:
            return _code(*_clear_count(port))
        case Effect.SOUND, [number]:
            return _code(f"bsr rt_sound_{number}")
        case Effect.CLEAR_MESSAGE, []:
            return _code("sub.w r0, r0", "mov.b r0l, @rt_message+1:8")
        case Effect.CLEAR_HEARD, []:
            return _code("sub.w r0, r0", "mov.b r0l, @newest_heard")
        case Effect.LOAD_PACKET, [index]:
            return _code(f"mov.b r0l, @rt_outgoing+{index}")
        case Effect.SEND_PACKET, [length]:
            return _code(f"mov.b #{length - 1}, r0l", "bsr rt_send_packet")
        case Effect.IR_RANGE, [is_long]:
            return _code(f"{'bclr' if is_long else 'bset'} #SHORT_RANGE, @PORT4:8")
        case Effect.LOG, []:
            return _code(f"mov.w #{'FLOAT' if is_float else 'INTEGER'}, r2", "bsr rt_log")
        case Effect.BEGIN_PRINT, [number]:
            words = f"mov.w #{-(number < 0)}, r0", f"mov.w #{number}, r1"
            return _code(*words, "mov.w #FORMAT, r2", "bsr rt_log")
        case Effect.TEXT, [first, *rest]:
            loads = (f"mov.w #0x{bytes(rest[2 * n : 2 * n + 2]).hex()}, r{n}" for n in range(4))
            return _code(f"mov.b #{first}, r0l", "mov.b r0l, @rt_text+1", *loads, "bsr rt_show_text")
        case Effect.SHOW, [decimals] if decimals:
            return _code(f"mov.w #SHOWN+{16 * decimals}, r2", "bsr rt_show_decimals")
    return _code(f"bsr {_ROUTINES[effect]}")


def fail(fault: Fault, line: int) -> list[Item]:
    return [op("bsr", Symbol(f"rt_fail_{fault.name.lower()}")), Data(2, (min(line, LARGEST_LINE),))]


def _sensor_value(port: int, mode: int) -> Call:
    if mode in _COUNTERS:
        return _code(f"mov.w @rt_count_{port}, r0")
    if mode == _BOOLEAN:
        return read(Reading.SENSOR_BOOLEAN, port, {})
    conversion = [] if mode == _RAW else [f"bsr {_CONVERSIONS[mode]}"]
    return _code(f"mov.w {raw_reading(port)}, r0", *conversion)


def _set_sensor(port: int, is_powered: bool, mode: int) -> Call:
    lines = [f"bsr rt_power_{port}" if is_powered else "bsr rt_await_sample"]
    if mode in _COUNTERS:
        lines += [f".global {_COUNTERS[mode]}_{port}", *_clear_count(port)]
    return _code(*lines)


def _clear_count(port: int) -> list[str]:
    return ["sub.w r0, r0", f"mov.w r0, @rt_count_{port}"]


@cache
def _code(*lines: str) -> Call:
    is_call = any(line.startswith("bsr") for line in lines)
    return Call(tuple(parse_items("\n".join(lines))), SCRATCH if is_call else frozenset({0}))
