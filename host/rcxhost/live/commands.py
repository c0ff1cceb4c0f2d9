"""What a player or the operator can ask of any game that a `Director` runs."""

import math
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from rcx import codes
from rcx.codes import Move
from rcxc.errors import UserError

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


class Control(BaseCommand):
    """The operator's buttons. The forced ones do not wait for the robots to answer."""

    type: Literal["start", "force_start", "pause", "resume", "end", "force_end"]


class SetTiming(BaseCommand):
    """Change one of the roster's [link] settings."""

    type: Literal["timing"] = "timing"
    name: Name
    value: int


class SetTeam(BaseCommand):
    """The team that a robot plays for from the next match on. Empty for none."""

    type: Literal["team"] = "team"
    robot: Name
    team: Name


class SetPlayer(BaseCommand):
    """Give a robot to a player, or leave it to itself again."""

    type: Literal["player"] = "player"
    robot: Name
    is_player: bool


class Flash(BaseCommand):
    """Put a robot's program on a spare brick, between matches."""

    type: Literal["flash"] = "flash"
    robot: Name


class Fault(BaseCommand):
    """Cause a fault in the simulator, or with `on` false, mend it."""

    type: Literal["fault"] = "fault"
    name: Name
    robot: Name | None = None
    on: bool = True


def command_parser(own: Any) -> Callable[[object], BaseCommand]:
    """Reads the commands above, and those of the union `own`, from plain data such as {"type": "start"}."""
    commands: Any = Annotated[
        Press | Control | Steer | SetTiming | SetTeam | SetPlayer | Flash | Fault | own,
        Field(discriminator="type"),
    ]
    adapter: TypeAdapter[BaseCommand] = TypeAdapter(commands)

    def parse(data: object) -> BaseCommand:
        try:
            return adapter.validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))[:80] or "type"
            raise UserError(f"not a command: {place}: {first['msg'][:200]}") from None

    return parse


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
