"""Two motors that drive a robot."""

from rcx import _brick
from rcx._motors import _TOO_MUCH, _UNITS, Motor, _is_far_outside


class DriveBase:
    """Two wheels, side by side."""

    def __init__(self, left_motor: Motor, right_motor: Motor) -> None:
        self._left = left_motor
        self._right = right_motor
        if isinstance(left_motor, Motor) and isinstance(right_motor, Motor):
            _brick.declare("drive base", left_motor._mask, right_motor._mask)

    def dc(self, left: float, right: float) -> None:
        """Give each wheel its own power, in percent."""
        if _is_far_outside(left) or _is_far_outside(right):
            _brick.warn(_TOO_MUCH, _UNITS)
        _brick.acquire(self)
        self._left.dc(left)
        self._right.dc(right)
        _brick.release(self)

    def drive(self, power: float, turn: float = 0) -> None:
        """Drive at `power` percent, and steer right by `turn` percent, or left if that is negative.

        `drive(0, 100)` spins on the spot.
        """
        if _is_far_outside(power) or _is_far_outside(turn):
            _brick.warn(_TOO_MUCH, _UNITS)
        self.dc(power + turn, power - turn)

    def stop(self) -> None:
        """Let both wheels coast."""
        _brick.acquire(self)
        self._left.stop()
        self._right.stop()
        _brick.release(self)

    def brake(self) -> None:
        """Stop both wheels quickly."""
        _brick.acquire(self)
        self._left.brake()
        self._right.brake()
        _brick.release(self)
