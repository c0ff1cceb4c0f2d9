"""A drive base's wheels, in millimetres: measured by rotation sensors, or else reckoned from the time."""

from typing import Final

from rcx import _brick
from rcx._floats import Real
from rcx._motors import _PERCENT_PER_LEVEL, Motor, scaled

_PI: Final = 3.141592653589793
_LEVELS: Final = 7  # Above the lowest.
_CRUISING_LEVEL: Final = 5  # It leaves room to steer.
_LOWEST_SHARE: Final = 0.32  # Of its top speed, a motor makes this much at its lowest power.


class Wheel:
    def __init__(self, motor: Motor, diameter: Real, top_speed: float) -> None:
        self._motor = motor
        self._step = _PI * diameter / motor._steps_per_turn
        self.slowest = round(top_speed * _LOWEST_SHARE)
        self._per_level = round(top_speed * (1 - _LOWEST_SHARE) / _LEVELS)
        self.cruising = self.slowest + _CRUISING_LEVEL * self._per_level
        self._odometer = Odometer() if motor._sensor is None else None

    def position(self) -> int:
        return scaled(self._motor._steps(), self._step) if self._odometer is None else self._odometer.read()

    def run(self, speed: int) -> None:
        """At whichever of the motor's eight speeds is nearest, or standing still if that is nearer."""
        if abs(speed) < self.slowest // 2:
            self._motor.brake()
            self.note_speed(0)
            return
        level = min(max((abs(speed) - self.slowest + self._per_level // 2) // self._per_level, 0), _LEVELS)
        self.dc((level * _PERCENT_PER_LEVEL + 1) * (1 if speed > 0 else -1))

    def dc(self, duty: float) -> None:
        self._motor.dc(duty)
        speed = self.slowest + min(abs(round(duty)) // _PERCENT_PER_LEVEL, _LEVELS) * self._per_level
        self.note_speed(speed if duty > 0 else -speed if duty < 0 else 0)

    def note_speed(self, speed: int) -> None:
        if self._odometer is not None:
            self._odometer.set_speed(speed)


class Odometer:
    """Adds up speed times time. With 32 bits it keeps tenths of a millimetre."""

    def __init__(self) -> None:
        self._watch = _brick.Watch()
        self._banked = self._speed = 0
        _brick.restart(self._watch)

    def read(self) -> int:
        return self._fine() // 10 if is_roomy() else self._fine()

    def set_speed(self, speed: int) -> None:
        if speed != self._speed:
            self._banked, self._speed = self._fine(), speed
            _brick.restart(self._watch)

    def _fine(self) -> int:
        time = _brick.elapsed(self._watch)
        return self._banked + (time * self._speed // 100 if is_roomy() else time // 100 * (self._speed // 10))


def is_roomy() -> bool:
    return _brick.largest_int() > 32767
