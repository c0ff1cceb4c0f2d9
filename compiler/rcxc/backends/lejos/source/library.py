"""The brick's primitives as calls of the support library, which is in the `rcx` package's `java` folder."""

from collections.abc import Set

from rcx._ports import MotorMode
from rcxc.backends.lejos.source.text import Java, call
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, contains
from rcxc.ir.primitives import Effect, Reading

MOTORS = "ABC"
FULL_POWER = 7
POWERED_SENSOR_TYPES = (3, 4)  # Light and rotation.
SENDING = frozenset((Effect.SEND_MESSAGE, Effect.SEND_PACKET))
SHOWING = frozenset((Effect.PRINT, Effect.SHOW, Effect.TEXT))
SOUNDING = frozenset((Effect.TONE, Effect.SOUND))
# The firmware's own objects aside, the library allocates only its few buffers.
HEAP_BYTES = 48

Primitives = Set[Effect | Reading]  # All that a program uses.

_SENSOR_READINGS = {Reading.SENSOR_RAW: "raw", Reading.SENSOR_BOOLEAN: "bool", Reading.SENSOR_VALUE: "value"}
_KEEPERS = {Reading.HEARD: "Heard.keep", Reading.REMOTE: "Remote.keep", Reading.MESSAGE: "Receiver.keep"}
_PLAIN_EFFECTS = {
    Effect.TONE: "Speaker.tone",
    Effect.SOUND: "Speaker.sound",
    Effect.LOG: "Display.log",
    Effect.BEGIN_PRINT: "Display.begin",
    Effect.CLEAR_DISPLAY: "Display.clear",
    Effect.CLEAR_HEARD: "Heard.clear",
    Effect.SEED: "Dice.seed",
    Effect.SEND_MESSAGE: "Sender.message",
    Effect.LOAD_PACKET: "Sender.load",
    Effect.SEND_PACKET: "Sender.packet",
}


def reading(read: ir.Read) -> Java:
    match read.reading:
        case Reading.BATTERY:
            return call("Battery.millivolts")
        case Reading.TICKS:
            return call("Clock.ticks")
        case Reading.RANDOM:
            return call("Dice.roll", read.argument + 1)
        case Reading.MESSAGE:
            return Java("Receiver.message")
        case Reading.BUTTONS:
            return call("Buttons.pressed")
        case Reading.REMOTE:
            return call("Remote.pressed")
        case Reading.HEARD:
            return call("Heard.get", read.argument)
    return call(f"Sensors.{_SENSOR_READINGS[read.reading]}", _port(read.argument))


def effect(stmt: ir.Do, arguments: list[Java], used: Primitives) -> Java:
    """Not for `MOTOR`, which may take several calls."""
    kind = stmt.effect
    if kind in _PLAIN_EFFECTS:
        return call(_PLAIN_EFFECTS[kind], *arguments)
    constants = [argument.constant for argument in arguments if argument.constant is not None]
    is_wide = any(not contains(ir.Type.INT16.bounds, bounds(each)) for each in stmt.arguments)
    match kind:
        case Effect.PRINT:
            clears = is_wide or Effect.TEXT in used  # The plain one would leave a text's last letter.
            return call("Display.printWide" if clears else "Display.print", *arguments)
        case Effect.TEXT:
            return call(
                "Display.text", *(f"0x{bytes(constants[at : at + 3])[::-1].hex()}" for at in (0, 3, 6))
            )
        case Effect.SHOW:
            value = call("Display.limited", arguments[1]) if is_wide else arguments[1]
            return call("Display.show", value, *arguments[: bool(constants[0])])
        case Effect.SET_SENSOR:
            port, sensor_type, mode = constants
            power = "POWERED" if sensor_type in POWERED_SENSOR_TYPES else "PASSIVE"
            return call("Sensors.setUp", _port(port), sensor_type, f"0x{mode:02x}", f"Sensors.{power}")
        case Effect.CLEAR_SENSOR:
            return call("Sensors.clear", _port(*constants))
        case Effect.IR_RANGE:
            return call("Sender.setRange", "Sender.LONG_RANGE" if constants[0] else "Sender.SHORT_RANGE")
    return Java("Receiver.message = 0")


def poll(used: Primitives) -> Java | None:
    """What takes a packet from the ROM before it is overwritten; None for a program that reads none."""
    keepers = [keeper for reading, keeper in _KEEPERS.items() if reading in used]
    java = call("Receiver.fetch")
    for keeper in keepers:
        java = call(keeper, java)
    return java if keepers else None


def motors(mask: int) -> list[str]:
    return [f"Motors.{name}" for bit, name in enumerate(MOTORS) if mask >> bit & 1]


def set_motor(motor: str, mode: int, power: Java) -> Java:
    return call("Motors.set", motor, f"Motors.{MotorMode(mode).name}", power)


def _port(port: int) -> str:
    return f"Sensors.S{port + 1}"
