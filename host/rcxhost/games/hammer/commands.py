"""All that a player or the operator can ask of a running game."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from rcx.codes import Move
from rcxc.errors import UserError
from rcxhost.roster import Difficulty, Mode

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


class _Message(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Keys(_Message):
    """All the keys that are held."""

    up: bool = False
    down: bool = False
    left: bool = False
    right: bool = False
    action: bool = False

    @property
    def move(self) -> Move:
        return _MOVES[self.up - self.down, self.right - self.left]


class Press(_Message):
    """A player's keys have changed."""

    type: Literal["press"] = "press"
    robot: Name
    keys: Keys = Keys()


class Choose(_Message):
    """A player comes back from the dead, or leaves the match."""

    type: Literal["respawn", "leave"]
    robot: Name


class Control(_Message):
    """The operator's buttons. The forced ones do not wait for the robots to answer."""

    type: Literal["start", "force_start", "pause", "resume", "end", "force_end", "lamp_test"]


class Steer(_Message):
    """The operator drives any robot, at any time. With no robot, hands it back."""

    type: Literal["steer"] = "steer"
    robot: Name | None = None
    keys: Keys = Keys()


class SetDifficulty(_Message):
    type: Literal["difficulty"] = "difficulty"
    difficulty: Difficulty


class SetMode(_Message):
    type: Literal["mode"] = "mode"
    mode: Mode


class SetPlayer(_Message):
    """Give a bug to a player, or let it roam again."""

    type: Literal["player"] = "player"
    robot: Name
    is_player: bool


class SetTiming(_Message):
    """Change one of the roster's [link] settings."""

    type: Literal["timing"] = "timing"
    name: Name
    value: int


class Flash(_Message):
    """Put a robot's program on a spare brick, between matches."""

    type: Literal["flash"] = "flash"
    robot: Name


class Fault(_Message):
    """Cause a fault in the simulator, or with `on` false, mend it."""

    type: Literal["fault"] = "fault"
    name: Name
    robot: Name | None = None
    on: bool = True


PlayerCommand = Press | Choose
GameCommand = PlayerCommand | Control | Steer | SetDifficulty | SetMode | SetPlayer | SetTiming
Command = GameCommand | Flash | Fault

_ADAPTER: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def parse_command(data: object) -> Command:
    """A command from plain data, such as {"type": "press", "robot": "hammer", "keys": {"up": true}}."""
    try:
        return _ADAPTER.validate_python(data)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:80] or "type"
        raise UserError(f"not a command: {place}: {first['msg'][:200]}") from None
