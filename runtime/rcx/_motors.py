"""Motors and lamps."""

from enum import Enum
from typing import Final

from rcx import _brick
from rcx._floats import Real
from rcx._ports import MotorMode, Port
from rcx._sensors import RotationSensor
from rcx._time import wait, wait_until

_FULL_POWER: Final = 7
_PERCENT_PER_LEVEL: Final = 13  # One division maps 1-100 onto the levels 0-7.
_FAR_OUTSIDE: Final = 120  # Percent. A constant beyond this was meant in some other unit.
_TOO_MUCH: Final = "this power is far outside -100 to 100, and a motor gets 100 percent at most"
_UNITS: Final = "power and turn are in percent, not in mm/s or deg/s as in Pybricks"
_STEPS_PER_TURN: Final = 16
_SLOW_STEPS: Final = 3  # The last before a target are taken at the lowest power, so as not to overshoot.
_STALL_TIME: Final = 600  # A motor whose sensor takes longer for two steps has stalled.


class Direction(Enum):
    """Which way a motor turns for positive power."""

    CLOCKWISE = 0
    COUNTERCLOCKWISE = 1


class Stop(Enum):
    """How a movement ends. The RCX cannot hold a position, so `HOLD` brakes."""

    COAST = 0
    BRAKE = 1
    HOLD = 2


class Motor:
    """A motor or a lamp on port A, B or C.

    If it turns the wrong way, give `positive_direction=Direction.COUNTERCLOCKWISE`.

    With a `rotation_sensor`, or the port of one, it can measure and control its angle. The sensor must count
    up under positive power. `gear_ratio` is the sensor's turns for each turn of the output.
    """

    def __init__(
        self,
        port: Port,
        positive_direction: Direction = Direction.CLOCKWISE,
        *,
        rotation_sensor: RotationSensor | Port | None = None,
        gear_ratio: Real = 1,
    ) -> None:
        if port not in (Port.A, Port.B, Port.C):
            raise ValueError("a motor cannot go on a sensor's port", "use Port.A, Port.B or Port.C")
        self._mask = port.value
        self._positive = MotorMode.FORWARD if positive_direction is Direction.CLOCKWISE else MotorMode.REVERSE
        self._negative = MotorMode.REVERSE if positive_direction is Direction.CLOCKWISE else MotorMode.FORWARD
        _brick.declare("motor", self._mask, positive_direction.value)
        self._sensor = (
            RotationSensor(rotation_sensor) if isinstance(rotation_sensor, Port) else rotation_sensor
        )
        self._steps_per_turn = _STEPS_PER_TURN * gear_ratio
        if self._sensor is not None:
            _brick.declare("encoder", self._sensor._port, self._mask, gear_ratio)
            if _brick.is_mentioned("reset_angle"):
                self._offset = 0

    def dc(self, duty: float) -> None:
        """Run at `duty` percent of full power, -100 to 100, until told otherwise. 0 coasts.

        The brick has eight levels, 13 percent apart. More counts as 100, and a constant beyond 120 gets a
        warning, since Pybricks' speeds are in other units.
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

    def run_time(self, speed: float, time: float, then: Stop = Stop.BRAKE) -> None:
        """Run at `speed` percent of full power for `time` milliseconds, and then stop."""
        if _is_far_outside(speed):
            _brick.warn(_TOO_MUCH, _UNITS)
        self.dc(speed)
        wait(time)
        self._finish(then)

    def angle(self) -> int:
        """How far it has turned, in degrees. It needs a rotation sensor, as all the methods below do."""
        degrees = scaled(self._steps(), 360 / self._steps_per_turn)
        return degrees + self._offset if _brick.is_mentioned("reset_angle") else degrees

    def reset_angle(self, angle: int = 0) -> None:
        """Make the present position count as `angle`."""
        self._offset = angle - scaled(self._steps(), 360 / self._steps_per_turn)

    def run_angle(self, speed: float, rotation_angle: float, then: Stop = Stop.BRAKE) -> None:
        """Turn by so many degrees at `speed` percent. A negative speed or angle goes backwards."""
        change = round(rotation_angle)
        self.run_target(speed, self.angle() + (-change if speed < 0 else change), then)

    def run_target(self, speed: float, target_angle: float, then: Stop = Stop.BRAKE) -> None:
        """Turn until `angle()` is `target_angle`, to the sensor's nearest step, at `speed` percent."""
        if _is_far_outside(speed):
            _brick.warn(_TOO_MUCH, _UNITS)
        step, target = 360 / self._steps_per_turn, round(target_angle)
        sign = 1 if target > self.angle() else -1
        while (left := (target - self.angle()) * sign) > int(step / 2):
            self.dc(sign * min(abs(speed), 100) if left > int(step * _SLOW_STEPS) else sign)
            _brick.idle()
        self._finish(then)

    def run_until_stalled(self, speed: float, then: Stop = Stop.COAST) -> int:
        """Run at `speed` percent until something holds it, and give its angle there."""
        if _is_far_outside(speed):
            _brick.warn(_TOO_MUCH, _UNITS)
        self.dc(speed)
        while self._turns_on():
            pass
        self._finish(then)
        return self.angle()

    def _finish(self, then: Stop) -> None:
        self.stop() if then is Stop.COAST else self.brake()

    def _turns_on(self) -> bool:
        steps = self._steps()
        return wait_until(lambda: abs(self._steps() - steps) > 1, _STALL_TIME)

    def _steps(self) -> int:
        if self._sensor is None:
            raise TypeError(
                "this motor cannot measure its angle",
                "give it a sensor, as in Motor(Port.A, rotation_sensor=Port.S1), or use run_time(speed, ms)",
            )
        return self._sensor.steps()


def _is_far_outside(power: float) -> bool:
    return _brick.is_constant(power) and (power > _FAR_OUTSIDE or power < -_FAR_OUTSIDE)


def scaled(value: int, factor: Real) -> int:
    """`value * factor` for a constant factor, in whole numbers that every target has."""
    unit = 1024 if factor < 16 else 64
    return value * round(factor * unit) // unit
