"""The brick's primitives as calls of the support library, which is in the `rcx` package's `java` folder."""

from collections.abc import Set

from rcx._ports import MotorMode
from rcxc.backends.lejos.source.polls import HELD_MESSAGE
from rcxc.backends.lejos.source.text import Java, call
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect, Reading

MOTORS = "ABC"
FULL_POWER = 7
POWERED_SENSOR_TYPES = (3, 4)  # Light and rotation.
SENDING = frozenset((Effect.SEND_MESSAGE, Effect.SEND_PACKET))
# The firmware's own objects aside, the library allocates only its few buffers.
HEAP_BYTES = 40

Primitives = Set[Effect | Reading]  # All that a program uses.

_SENSOR_READINGS = {Reading.SENSOR_RAW: "raw", Reading.SENSOR_BOOLEAN: "bool", Reading.SENSOR_VALUE: "value"}
_PLAIN_EFFECTS = {
    Effect.TONE: "Speaker.tone",
    Effect.SOUND: "Speaker.sound",
    Effect.PRINT: "Display.print",
    Effect.SHOW: "Display.show",
    Effect.CLEAR_DISPLAY: "Display.clear",
    Effect.SEED: "Dice.seed",
    Effect.SEND_MESSAGE: "Sender.message",
    Effect.LOAD_PACKET: "Sender.load",
    Effect.SEND_PACKET: "Sender.packet",
}


def reading(read: ir.Read, used: Primitives) -> Java:
    match read.reading:
        case Reading.BATTERY:
            return call("Battery.millivolts")
        case Reading.TICKS:
            return call("Clock.ticks")
        case Reading.RANDOM:
            return call("Dice.roll", read.argument + 1)
        case Reading.MESSAGE if read == HELD_MESSAGE:
            return Java("Receiver.message")
        case Reading.MESSAGE:
            return call("Receiver.message", _poll(used))
        case Reading.HEARD:
            return call("Heard.get", read.argument) if read.argument else call("Heard.first", _poll(used))
    return call(f"Sensors.{_SENSOR_READINGS[read.reading]}", _port(read.argument))


def effect(kind: Effect, arguments: list[Java], used: Primitives) -> Java:
    """Not for `MOTOR`, which may take several calls."""
    if kind in _PLAIN_EFFECTS:
        return call(_PLAIN_EFFECTS[kind], *arguments)
    constants = [argument.constant for argument in arguments if argument.constant is not None]
    match kind:
        case Effect.SET_SENSOR:
            port, sensor_type, mode = constants
            power = "POWERED" if sensor_type in POWERED_SENSOR_TYPES else "PASSIVE"
            return call("Sensors.setUp", _port(port), sensor_type, f"0x{mode:02x}", f"Sensors.{power}")
        case Effect.CLEAR_SENSOR:
            return call("Sensors.clear", _port(*constants))
        case Effect.CLEAR_MESSAGE if arguments:
            return Java("Receiver.message = 0")
        case Effect.IR_RANGE:
            return call("Sender.setRange", "Sender.LONG_RANGE" if constants[0] else "Sender.SHORT_RANGE")
    return call("Receiver.clearMessage" if kind is Effect.CLEAR_MESSAGE else "Heard.clear", _poll(used))


def motors(mask: int) -> list[str]:
    return [f"Motors.{name}" for bit, name in enumerate(MOTORS) if mask >> bit & 1]


def set_motor(motor: str, mode: int, power: Java) -> Java:
    return call("Motors.set", motor, f"Motors.{MotorMode(mode).name}", power)


def _port(port: int) -> str:
    return f"Sensors.S{port + 1}"


def _poll(used: Primitives) -> Java:
    return call("Heard.poll" if Reading.HEARD in used else "Receiver.poll")
