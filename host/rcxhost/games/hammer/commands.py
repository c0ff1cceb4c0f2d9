"""What can be asked of the hammer game, beyond what can be asked of any."""

from typing import Literal

from rcxhost.games.hammer.roster import Difficulty, Mode
from rcxhost.live.commands import BaseCommand, Name, command_parser


class Choose(BaseCommand):
    """A player comes back from the dead, or leaves the match."""

    type: Literal["respawn", "leave"]
    robot: Name


class LampTest(BaseCommand):
    type: Literal["lamp_test"] = "lamp_test"


class SetDifficulty(BaseCommand):
    type: Literal["difficulty"] = "difficulty"
    difficulty: Difficulty


class SetMode(BaseCommand):
    type: Literal["mode"] = "mode"
    mode: Mode


parse_command = command_parser(Choose | LampTest | SetDifficulty | SetMode)
