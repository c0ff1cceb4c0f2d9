"""The hammer game's part of a roster: its modes, its roles, and its settings with their limits."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, ClassVar

from pydantic import Field, model_validator

from rcx import codes
from rcxhost.roster.linked import LinkedGameTable, LinkedRoster
from rcxhost.roster.settings import LONGEST_MATCH
from rcxhost.tomlfile.tables import AnyCase, Flag, Seconds, Table, Whole, plain_key

MOST_TARGETS = 8  # The control box has so many inputs and outputs.


class Role(StrEnum):
    HAMMER = "hammer"
    BUG = "bug"
    HUNTER = "hunter"


BUGS = (Role.BUG, Role.HUNTER)  # The rules treat them alike.


class Mode(StrEnum):
    TIMED = "timed"
    FREE = "free"
    SIMON = "simon"


class Difficulty(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class GameSettings(LinkedGameTable):
    mode: Annotated[Mode, AnyCase] = Mode.TIMED
    difficulty: Annotated[Difficulty, AnyCase] = Difficulty.NORMAL
    seconds: Seconds = Field(default=240, gt=0, le=LONGEST_MATCH)
    health: Whole = Field(default=100, ge=1, le=100_000)
    bump_damage: Whole = Field(default=1, ge=0, le=100_000)
    respawn: Flag = False
    dead_seconds: Seconds = Field(default=10, ge=0, le=600)
    targets: Whole = Field(default=4, ge=0, le=MOST_TARGETS)


class Points(Table):
    target: Whole = Field(default=10, ge=0, le=100_000)
    bug: Whole = Field(default=5, ge=0, le=100_000)
    bump: Whole = Field(default=2, ge=0, le=100_000)


class Level(Table):
    """What a difficulty means."""

    bug_power: Whole = Field(ge=codes.POWER_STEP, le=100, multiple_of=codes.POWER_STEP)
    stun_seconds: Whole = Field(ge=codes.SHORTEST_STUN, le=codes.LONGEST_STUN)
    target_seconds: Seconds = Field(ge=1, le=3600)


_LEVELS = {
    Difficulty.EASY: Level(bug_power=50, stun_seconds=8, target_seconds=30),
    Difficulty.NORMAL: Level(bug_power=codes.USUAL_POWER, stun_seconds=codes.USUAL_STUN, target_seconds=20),
    Difficulty.HARD: Level(bug_power=100, stun_seconds=3, target_seconds=10),
}


class Levels(Table):
    easy: Level = _LEVELS[Difficulty.EASY]
    normal: Level = _LEVELS[Difficulty.NORMAL]
    hard: Level = _LEVELS[Difficulty.HARD]

    @model_validator(mode="before")
    @classmethod
    def _fill_gaps(cls, table: Any) -> Any:
        """A level that is only partly given keeps its other defaults."""
        if not isinstance(table, dict):
            return table
        filled = dict(table)
        for name, level in table.items():
            if name.lower() in _LEVELS and isinstance(level, dict):
                given = {plain_key(key) for key in level}
                defaults = _LEVELS[Difficulty(name.lower())].model_dump(exclude=given)
                filled[name] = defaults | level
        return filled

    def __getitem__(self, difficulty: Difficulty) -> Level:
        level: Level = getattr(self, difficulty)
        return level


class SimonSettings(Table):
    length: Whole = Field(default=8, ge=1, le=32)
    caps: tuple[Annotated[Whole, Field(ge=1, le=32)], ...] = ()  # For each target; by default an even share.
    flash_ms: Whole = Field(default=600, ge=100, le=5000)
    answer_seconds: Seconds = Field(default=45, ge=1, le=3600)
    bugs_roam: Flag = False
    health_counts: Flag = False


@dataclass(frozen=True, kw_only=True)
class HammerRoster(LinkedRoster):
    modes = tuple(Mode)
    roles: ClassVar = dict.fromkeys(Role, codes.COMPACT_ROBOTS)

    game: GameSettings
    points: Points
    difficulty: Levels
    simon: SimonSettings
