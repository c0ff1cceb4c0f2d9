"""The four kinds of sensor."""

from typing import Final

from rcx import _brick
from rcx._ports import Port

# The ROM's numbers for types and modes.
TOUCH: Final = 1
TEMPERATURE: Final = 2
LIGHT: Final = 3
ROTATION: Final = 4
_BOOLEAN: Final = 0x20
_EDGES: Final = 0x40
_PERCENT: Final = 0x80
_CELSIUS: Final = 0xA0
_ANGLE: Final = 0xE0

_HIGHEST_RAW: Final = 1023
_PRESSED_BELOW: Final = 512
_STACKED_PRESSED_BELOW: Final = 250  # No light takes a light sensor's reading so low.


class _Sensor:
    def __init__(self, port: Port, kind: int, mode: int) -> None:
        if port not in (Port.S1, Port.S2, Port.S3):
            raise ValueError("a sensor cannot go on a motor's port", "use Port.S1, Port.S2 or Port.S3")
        self._port = port.value - Port.S1.value
        _brick.set_sensor(self._port, kind, mode)
        _brick.declare("sensor", self._port, kind)

    def raw(self) -> int:
        """The reading as the brick takes it, 0-1023. An empty port reads 1023."""
        return _brick.sensor_raw(self._port)


class TouchSensor(_Sensor):
    """A push button on port S1, S2 or S3. It may be stacked on a light sensor's plug.

    That light sensor then reads 100 for as long as the button is down.
    """

    def __init__(self, port: Port) -> None:
        super().__init__(port, TOUCH, _EDGES if _brick.is_mentioned("presses") else _BOOLEAN)

    def pressed(self) -> bool:
        """Whether the button is down now: the raw value is below 512, or on a shared port below 250."""
        return self.raw() < (_STACKED_PRESSED_BELOW if _brick.is_stacked(self._port) else _PRESSED_BELOW)

    def presses(self) -> int:
        """How often it has gone down, also while the program was not looking. Not on a shared port."""
        if _brick.is_stacked(self._port):
            raise ValueError(
                "the brick cannot count presses on a light sensor's port", "count with pressed()"
            )
        # Edges, since sources disagree on which edge the ROM's pulse mode counts.
        return (_brick.sensor_boolean(self._port) + _brick.sensor_value(self._port)) >> 1

    def reset_presses(self) -> None:
        """Count presses from 0 again."""
        _brick.clear_sensor(self._port)


class LightSensor(_Sensor):
    """A light sensor, with its red lamp on, on port S1, S2 or S3."""

    def __init__(self, port: Port) -> None:
        super().__init__(port, LIGHT, _PERCENT)

    def reflection(self) -> int:
        """How much light comes back, from 0 (none) to 100 percent: `min((1023 - raw) * 25 // 156, 100)`.

        A comparison with a constant costs one test of the raw value.
        """
        # From the raw value, since sources disagree on the ROM's own percentages.
        return min((_HIGHEST_RAW - self.raw()) * 25 // 156, 100)


class RotationSensor(_Sensor):
    """A rotation sensor on port S1, S2 or S3. It starts at 0."""

    def __init__(self, port: Port) -> None:
        super().__init__(port, ROTATION, _ANGLE)
        self.reset_angle()

    def steps(self) -> int:
        """How far the axle has turned, in sixteenths of a turn. Backwards is negative."""
        return _brick.sensor_value(self._port)

    def angle(self) -> int:
        """How far the axle has turned, in degrees. That fits 91 turns each way; `steps` goes further."""
        steps = self.steps()
        return steps * 22 + (steps >> 1)

    def reset_angle(self) -> None:
        """Make the present position 0."""
        _brick.clear_sensor(self._port)


class TemperatureSensor(_Sensor):
    """A temperature sensor on port S1, S2 or S3."""

    def __init__(self, port: Port) -> None:
        super().__init__(port, TEMPERATURE, _CELSIUS)

    def temperature(self) -> int:
        """The temperature to the nearest degree Celsius."""
        return (self.tenths() + 5) // 10

    def tenths(self) -> int:
        """The temperature in tenths of a degree Celsius."""
        return _brick.sensor_value(self._port)
