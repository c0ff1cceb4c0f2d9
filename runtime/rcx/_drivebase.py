"""Two motors that drive a robot."""

from typing import Final

from rcx import _brick
from rcx._floats import Real
from rcx._motors import _TOO_MUCH, _UNITS, Motor, _is_far_outside, scaled
from rcx._time import wait
from rcx._wheels import Wheel, is_roomy

_DEGREES_PER_RADIAN: Final = 57.29577951308232
_SLOW_DISTANCE: Final = 30  # Millimetres before the goal at which a wheel slows down.
_BRAKING_DISTANCE: Final = 3
_SETTLING_TIME: Final = 150
_STEERING: Final = 12  # Millimetres a second for each millimetre that a wheel is off its course,
_MOST_STEERING: Final = 4  # up to so many millimetres.
_GIVE_SIZES: Final = "write DriveBase(left, right, wheel_diameter=56, axle_track=114)"


class DriveBase:
    """Two wheels, side by side.

    With `wheel_diameter` and `axle_track`, in millimetres, it can drive and turn by measure. It measures with
    its motors' rotation sensors. If they have none it can only go by the time, from the `top_speed` in
    millimetres a second, which is much less exact.
    """

    def __init__(
        self,
        left_motor: Motor,
        right_motor: Motor,
        wheel_diameter: Real | None = None,
        axle_track: Real | None = None,
        *,
        top_speed: float = 250,
    ) -> None:
        self._left = left_motor
        self._right = right_motor
        if isinstance(left_motor, Motor) and isinstance(right_motor, Motor):
            _brick.declare("drive base", left_motor._mask, right_motor._mask)
        if (wheel_diameter is None) != (axle_track is None):
            raise ValueError("a drive base needs both its sizes, or neither", _GIVE_SIZES)
        self._axle = (
            None
            if wheel_diameter is None or axle_track is None
            else _Axle(left_motor, right_motor, wheel_diameter, axle_track, top_speed)
        )

    def dc(self, left: float, right: float) -> None:
        """Give each wheel its own power, in percent."""
        if _is_far_outside(left) or _is_far_outside(right):
            _brick.warn(_TOO_MUCH, _UNITS)
        _brick.acquire(self)
        if self._axle is None:
            self._left.dc(left)
            self._right.dc(right)
        else:
            self._axle.dc(left, right)
        _brick.release(self)

    def drive(self, power: float, turn: float = 0) -> None:
        """Drive at `power` percent, and steer right by `turn` percent, or left if that is negative.

        The left wheel gets `power + turn` and the right one `power - turn`, so `drive(0, 100)` spins on the
        spot. With the sizes given, the two are millimetres and degrees a second, as in Pybricks.
        """
        if self._axle is not None:
            _brick.acquire(self)
            self._axle.drive(round(power), round(turn))
            _brick.release(self)
            return
        if _is_far_outside(power) or _is_far_outside(turn):
            _brick.warn(_TOO_MUCH, _UNITS)
        self.dc(power + turn, power - turn)

    def stop(self) -> None:
        """Let both wheels coast."""
        _brick.acquire(self)
        self._left.stop()
        self._right.stop()
        if self._axle is not None:
            self._axle.note_stop()
        _brick.release(self)

    def brake(self) -> None:
        """Stop both wheels quickly."""
        _brick.acquire(self)
        self._left.brake()
        self._right.brake()
        if self._axle is not None:
            self._axle.note_stop()
        _brick.release(self)

    def straight(self, distance: float) -> None:
        """Drive so many millimetres, or back if they are negative, and brake."""
        self._sized().move(round(distance), 0)

    def turn(self, angle: float) -> None:
        """Turn right on the spot by so many degrees, or left if they are negative, and brake."""
        self._sized().move(0, round(angle))

    def distance(self) -> int:
        """The millimetres that it has driven forwards."""
        axle = self._sized()
        _brick.acquire(self)
        distance = axle.ahead() - axle.zero_distance
        _brick.release(self)
        return distance

    def angle(self) -> int:
        """The degrees that it has turned to the right."""
        axle = self._sized()
        _brick.acquire(self)
        angle = axle.degrees() - axle.zero_angle
        _brick.release(self)
        return angle

    def reset(self) -> None:
        """Count `distance` and `angle` from 0 again."""
        axle = self._sized()
        _brick.acquire(self)
        axle.reset()
        _brick.release(self)

    def _sized(self) -> "_Axle":
        if self._axle is None:
            raise TypeError("this drive base does not know its sizes", _GIVE_SIZES)
        return self._axle


class _Axle:
    """Moves that follow each other start from the last one's goal, so that their errors do not add up."""

    def __init__(self, left: Motor, right: Motor, diameter: Real, track: Real, top_speed: float) -> None:
        if min(diameter, track, top_speed) < 10:
            raise ValueError("a drive base's sizes are millimetres, and its speed mm/s", _GIVE_SIZES)
        _brick.declare("wheels", diameter, track)
        self._left, self._right = Wheel(left, diameter, top_speed), Wheel(right, diameter, top_speed)
        self._lead_per_degree = track / _DEGREES_PER_RADIAN
        self._is_measured = left._sensor is not None or right._sensor is not None
        self.zero_distance = self.zero_angle = self._goal_distance = self._goal_angle = 0
        self._is_at_goal = True

    def ahead(self) -> int:
        return (self._left.position() + self._right.position()) // 2

    def degrees(self) -> int:
        return scaled(self._lead(), 1 / self._lead_per_degree)

    def reset(self) -> None:
        self.zero_distance, self.zero_angle = self.ahead(), self.degrees()

    def dc(self, left: float, right: float) -> None:
        self._left.dc(left)
        self._right.dc(right)
        self._is_at_goal = False

    def drive(self, speed: int, turn_rate: int) -> None:
        self._run(speed, scaled(turn_rate, self._lead_per_degree / 2))
        self._is_at_goal = False

    def note_stop(self) -> None:
        self._left.note_speed(0)
        self._right.note_speed(0)

    def move(self, distance: int, angle: int) -> None:
        """One of the two is 0."""
        if self._is_measured:
            self._move_by_measure(distance, angle)
        else:
            self._move_by_time(distance, scaled(angle, self._lead_per_degree / 2))
        self._run(0, 0)
        wait(_SETTLING_TIME)
        self._is_at_goal = True

    def _move_by_time(self, distance: int, sideways: int) -> None:
        speed = self._left.cruising
        self._run(speed * _sign(distance), speed * _sign(sideways))
        wait(scaled(abs(distance + sideways), 1000 / speed))

    def _move_by_measure(self, distance: int, angle: int) -> None:
        if not self._is_at_goal:
            self._goal_distance, self._goal_angle = self.ahead(), self.degrees()
        self._is_at_goal = False
        self._goal_distance += distance
        self._goal_angle += angle
        goal_lead, sign = scaled(self._goal_angle, self._lead_per_degree), _sign(distance + angle)
        slow_from = _SLOW_DISTANCE if is_roomy() else 5 * _SLOW_DISTANCE  # The small firmware is also slow.
        while True:
            short, askew = self._goal_distance - self.ahead(), (goal_lead - self._lead()) // 2
            left = (askew if angle else short) * sign
            if left <= _BRAKING_DISTANCE:
                break
            speed = sign * (self._left.cruising if left > slow_from else self._left.slowest)
            correction = min(max(short if angle else askew, -_MOST_STEERING), _MOST_STEERING) * _STEERING
            self._run(correction if angle else speed, speed if angle else correction)
            _brick.idle()

    def _lead(self) -> int:
        """How many millimetres the left wheel is ahead of the right."""
        return self._left.position() - self._right.position()

    def _run(self, speed: int, steering: int) -> None:
        self._left.run(speed + steering)
        self._right.run(speed - steering)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
