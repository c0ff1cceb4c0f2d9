"""What a motor turns: a wheel on the floor, or a bare shaft.

A speed is a share of the free-running speed. The unit of force is what the bug's stalled motor gives on used
batteries, in proportion to a body's mass and top speed.
"""

import math

from rcx._ports import MotorMode
from rcxhost.sim.brick.happenings import MotorState
from rcxhost.sim.world.physics import STEP

ROLLING = 0.12
COASTING_DRAG = 0.25
SPIN_UP_SECONDS = 0.07
LOWEST_DUTY = 0.4  # A motor's lowest level is far more than an eighth of its highest.
MOST_SLIP = 0.04


def motor_duty(state: MotorState) -> float:
    """The share of its full strength that a motor gives, -1 to 1."""
    if not (duty := state.duty):
        return 0.0
    return math.copysign(LOWEST_DUTY + (1 - LOWEST_DUTY) * state.power / 7, duty)


class Shaft:
    """It counts its turns, for a rotation sensor."""

    def __init__(self, motor: int, is_reversed: bool, free_turns: float) -> None:
        self.motor = motor
        self.direction = -1 if is_reversed else 1
        self.duty = 0.0
        self._free_turns = free_turns  # Each second.
        self._turns = self._rate = self._since = 0.0

    def turns(self, now: float) -> float:
        return self._turns + self._rate * (now - self._since)

    def spin(self, speed: float, now: float) -> None:
        self._turns += self._rate * (now - self._since)
        self._rate, self._since = speed * self._free_turns, now

    def drive(self, state: MotorState, now: float) -> None:
        self.duty = motor_duty(state) * self.direction
        self.spin(self.duty, now)


class Wheel(Shaft):
    def __init__(self, motor: int, is_reversed: bool, free_turns: float, vigour: float, grip: float) -> None:
        super().__init__(motor, is_reversed, free_turns)
        self.vigour = vigour  # No two motors are quite alike.
        self.pace = vigour  # Less whatever the wheel slips just now.
        self.load = 0.0
        self.slipping = False
        self._grip = grip
        self._drag = COASTING_DRAG

    def drive(self, state: MotorState, now: float) -> None:
        self.duty = motor_duty(state) * self.direction
        self._drag = 1.0 if state.mode is MotorMode.BRAKE else COASTING_DRAG
        self.load, self.slipping = 0.0, False

    def force(self, speed: float, strength: float) -> float:
        """What the wheel pushes with when the floor passes at `speed`."""
        if self.duty:
            force = strength * (self.duty - speed / self.pace)
            size = abs(force)
            self.slipping = size > self._grip
            self.load = ROLLING if self.slipping else size if size < 1 else 1.0
            if self.slipping:
                force = math.copysign(self._grip, force)
        else:
            force = -speed * self._drag
        # Friction is never more than it takes to stop, or the wheel would tremble.
        friction = force + speed * SPIN_UP_SECONDS / STEP
        return force - (ROLLING if friction > ROLLING else -ROLLING if friction < -ROLLING else friction)

    def roll(self, speed: float, strength: float, now: float) -> None:
        """Turn with the floor, or spin on it. Its diameter is as measured, with the usual slip in it."""
        surplus = self.duty - speed / self.pace
        if self.duty and abs(surplus) * strength > self._grip:
            speed = self.duty - math.copysign(self._grip / strength, surplus)
        self.spin(speed * self.vigour * (1 - MOST_SLIP / 2) / self.pace, now)
