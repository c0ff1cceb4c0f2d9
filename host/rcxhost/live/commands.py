"""The keys that steer a robot, and the commands that carry them from a page."""

import math
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from rcx import codes
from rcx.codes import Move

TAP_SECONDS = 0.2  # The shortest tap of the action key lasts so long, or it might never get on the air.

Name = Annotated[str, Field(max_length=64)]

# By forwards (-1, 0, 1) and rightwards. In reverse, the tail goes the way of the key, as a car's does.
_MOVES = {
    (1, -1): Move.LEFT,
    (1, 0): Move.FORWARD,
    (1, 1): Move.RIGHT,
    (0, -1): Move.SPIN_LEFT,
    (0, 0): Move.STOP,
    (0, 1): Move.SPIN_RIGHT,
    (-1, -1): Move.BACK_LEFT,
    (-1, 0): Move.BACK,
    (-1, 1): Move.BACK_RIGHT,
}


class BaseCommand(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Keys(BaseCommand):
    """All the keys that are held."""

    up: bool = False
    down: bool = False
    left: bool = False
    right: bool = False
    action: bool = False

    @property
    def move(self) -> Move:
        return _MOVES[self.up - self.down, self.right - self.left]


class Press(BaseCommand):
    """A player's keys have changed."""

    type: Literal["press"] = "press"
    robot: Name
    keys: Keys = Keys()


class Steer(BaseCommand):
    """The operator drives any robot, at any time. With no robot, hands it back."""

    type: Literal["steer"] = "steer"
    robot: Name | None = None
    keys: Keys = Keys()


class Hand:
    """The keys of one player, or of the operator."""

    def __init__(self) -> None:
        self.keys = Keys()
        self._tap_ends = -math.inf

    def press(self, keys: Keys, now: float) -> None:
        if keys.action and not self.keys.action:
            self._tap_ends = now + TAP_SECONDS
        self.keys = keys

    def order(self, now: float) -> int:
        return self.keys.move + codes.ACTION * (self.keys.action or now < self._tap_ends)
