"""Motors and lamps."""

from enum import Enum
from typing import Final

from rcx import _brick
from rcx._ports import MotorMode, Port

_FULL_POWER: Final = 7
_PERCENT_PER_LEVEL: Final = 13  # One division maps 1-100 onto the levels 0-7.
_FAR_OUTSIDE: Final = 120  # Percent. A constant beyond this was meant in some other unit.
_TOO_MUCH: Final = "this power is far outside -100 to 100, and a motor gets 100 percent at most"
_UNITS: Final = "power and turn are in percent, not in mm/s or deg/s as in Pybricks"


class Direction(Enum):
    """Which way a motor turns for positive power."""

    CLOCKWISE = 0
    COUNTERCLOCKWISE = 1


class Motor:
    """A motor or a lamp on port A, B or C.

    If it turns the wrong way, give `positive_direction=Direction.COUNTERCLOCKWISE`.
    """

    def __init__(self, port: Port, positive_direction: Direction = Direction.CLOCKWISE) -> None:
        if port not in (Port.A, Port.B, Port.C):
            raise ValueError("a motor cannot go on a sensor's port", "use Port.A, Port.B or Port.C")
        self._mask = port.value
        self._positive = MotorMode.FORWARD if positive_direction is Direction.CLOCKWISE else MotorMode.REVERSE
        self._negative = MotorMode.REVERSE if positive_direction is Direction.CLOCKWISE else MotorMode.FORWARD
        _brick.declare("motor", self._mask, positive_direction.value)

    def dc(self, duty: float) -> None:
        """Run at `duty` percent of full power, -100 to 100, until told otherwise. 0 coasts.

        The brick has eight levels of power. More than 100 counts as 100.
        """
        if _is_far_outside(duty):
            _brick.warn(_TOO_MUCH, _UNITS)
        if duty > 0:
            _brick.motor(self._mask, self._positive, round(duty) // _PERCENT_PER_LEVEL)
        elif duty < 0:
            _brick.motor(self._mask, self._negative, round(duty) // -_PERCENT_PER_LEVEL)
        else:
            self.stop()

    def stop(self) -> None:
        """Cut the power and let the motor coast."""
        _brick.motor(self._mask, MotorMode.COAST, _FULL_POWER)

    def brake(self) -> None:
        """Stop the motor quickly."""
        _brick.motor(self._mask, MotorMode.BRAKE, _FULL_POWER)


def _is_far_outside(power: float) -> bool:
    return _brick.is_constant(power) and (power > _FAR_OUTSIDE or power < -_FAR_OUTSIDE)
