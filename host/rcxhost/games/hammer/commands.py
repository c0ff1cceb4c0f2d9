"""All that a player or the operator can ask of a running game."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from rcxc.errors import UserError
from rcxhost.games.hammer.roster import Difficulty, Mode
from rcxhost.live.commands import BaseCommand, Name, Press, Steer


class Choose(BaseCommand):
    """A player comes back from the dead, or leaves the match."""

    type: Literal["respawn", "leave"]
    robot: Name


class Control(BaseCommand):
    """The operator's buttons. The forced ones do not wait for the robots to answer."""

    type: Literal["start", "force_start", "pause", "resume", "end", "force_end", "lamp_test"]


class SetDifficulty(BaseCommand):
    type: Literal["difficulty"] = "difficulty"
    difficulty: Difficulty


class SetMode(BaseCommand):
    type: Literal["mode"] = "mode"
    mode: Mode


class SetPlayer(BaseCommand):
    """Give a bug to a player, or let it roam again."""

    type: Literal["player"] = "player"
    robot: Name
    is_player: bool


class SetTiming(BaseCommand):
    """Change one of the roster's [link] settings."""

    type: Literal["timing"] = "timing"
    name: Name
    value: int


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
