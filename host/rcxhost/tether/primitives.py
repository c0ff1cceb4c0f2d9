"""The functions of `rcx._brick`, as commands to LEGO's firmware."""

import struct
import warnings
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from rcx import _brick
from rcx._ports import MotorMode
from rcx._sensors import LIGHT, TOUCH
from rcxc.errors import UserError
from rcxc.formats.opcodes import Drive, Op, Source, Turn
from rcxhost.flash.visit import Visit
from rcxhost.link.downloads import queries
from rcxhost.link.towers import Tower

FULL_POWER = 7
LARGEST_SHOWN = 9999
_TURNS = {MotorMode.FORWARD: Turn.FORWARD, MotorMode.REVERSE: Turn.REVERSE}


class Primitives:
    """Each public method takes the place of the function with its name."""

    def __init__(self, tower: Tower, visit: Visit) -> None:
        self._tower, self._visit, self._clock = tower, visit, tower.clock
        self._started: WeakKeyDictionary[_brick.Watch, float] = WeakKeyDictionary()
        self._sensors: set[tuple[int, int]] = set()

    def no_brick(self) -> NoReturn:
        raise UserError(
            "tasks, buttons, letters, packets and random numbers work only in a program on the brick",
            "put these lines in a file, and use 'rcxpy flash'; on the PC, 'import random' works",
        )

    def sensor_raw(self, port: int) -> int:
        return self._poll(Source.SENSOR_RAW, port)

    def sensor_boolean(self, port: int) -> int:
        return self._poll(Source.SENSOR_BOOLEAN, port)

    def sensor_value(self, port: int) -> int:
        return self._poll(Source.SENSOR_VALUE, port)

    def message(self) -> int:
        return self._poll(Source.MESSAGE, 0)

    def battery(self) -> int:
        return int.from_bytes(self._command(Op.BATTERY, reply_length=3)[1:], "little")

    def motor(self, mask: int, mode: MotorMode, power: int) -> None:
        if mode in _TURNS:
            self._command(Op.MOTOR_POWER, mask, Source.CONSTANT, min(power, FULL_POWER))
            self._command(Op.MOTOR_DIRECTION, mask + _TURNS[mode])
        drive = Drive.ON if mode in _TURNS else Drive.BRAKE if mode is MotorMode.BRAKE else Drive.FLOAT
        self._command(Op.MOTOR_MODE, mask + drive)

    def set_sensor(self, port: int, kind: int, mode: int) -> None:
        """At a prompt, a port may be given another sensor at any time."""
        stackable = {(port, TOUCH), (port, LIGHT)} if kind in (TOUCH, LIGHT) else set()
        self._sensors = {each for each in self._sensors if each[0] != port or each in stackable}
        self._sensors.add((port, kind))
        if kind != TOUCH or not self.is_stacked(port):
            self._command(Op.SENSOR_TYPE, port, kind)
            self._command(Op.SENSOR_MODE, port, mode)

    def clear_sensor(self, port: int) -> None:
        self._command(Op.CLEAR_SENSOR, port)

    def tone(self, hertz: int, ticks: int) -> None:
        self._command(Op.TONE, *struct.pack("<H", min(max(hertz, 0), 0xFFFF)), ticks)

    def sound(self, number: int) -> None:
        self._command(Op.SOUND, number)

    def show(self, decimals: int, value: int) -> None:
        shown = struct.pack("<h", min(max(value, -LARGEST_SHOWN), LARGEST_SHOWN))
        self._command(Op.USER_VIEW, 0, decimals, Source.CONSTANT, *shown)

    def clear_display(self) -> None:
        self._command(Op.SELECT_VIEW, Source.CONSTANT, 0, 0)

    def send_message(self, value: int) -> None:
        """The tower sends it, since it reaches further."""
        self._tower.send(bytes([Op.MESSAGE, value]))

    def clear_message(self) -> None:
        self._command(Op.CLEAR_MESSAGE)

    def ir_range(self, is_long: bool) -> None:
        self._command(Op.IR_RANGE, is_long)

    def wait(self, milliseconds: int) -> None:
        self._clock.sleep(max(milliseconds, 0) / 1000)

    def idle(self) -> None:
        self.wait(1)

    def restart(self, watch: _brick.Watch) -> None:
        self._started[watch] = self._clock.now()

    def elapsed(self, watch: _brick.Watch) -> int:
        return int((self._clock.now() - self._started[watch]) * 1000)

    def elapsed_seconds(self, watch: _brick.Watch) -> int:
        return self.elapsed(watch) // 1000

    def warn(self, message: str, hint: str) -> None:
        warnings.warn(f"{message}: {hint}", stacklevel=3)

    def is_stacked(self, port: int) -> bool:
        return {(port, TOUCH), (port, LIGHT)} <= self._sensors

    def is_constant(self, value: object) -> bool:
        return True

    def is_mentioned(self, attribute: str) -> bool:
        return True

    def sign_bit(self, value: float) -> bool:
        return value < 0

    def _poll(self, source: Source, index: int) -> int:
        return self._visit.query(lambda dialogue: queries.poll(dialogue, source, index))

    def _command(self, *body: int, reply_length: int = 1) -> bytes:
        return self._visit.query(lambda dialogue: dialogue.demand(bytes(body), reply_length))


def functions_of(primitives: Primitives) -> dict[str, Any]:
    return {name: getattr(primitives, name) for name in vars(Primitives) if not name.startswith("_")}
