"""The tables of a roster that hold settings, each with its defaults and its limits."""

from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from rcx import codes
from rcxc.targets import Target
from rcxhost.platforms import ROSTER_DEFAULT

MOST_TARGETS = 8  # The control box has so many inputs and outputs.
LONGEST_MATCH = 86400  # Seconds.


def plain_key(key: str) -> str:
    return key.lower().replace("-", "_")


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


AnyCase = BeforeValidator(_lower_case)
Whole = Annotated[int, Field(strict=True), BeforeValidator(_whole)]
Seconds = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Flag = Annotated[bool, Field(strict=True)]


class SettingError(ValueError):
    """A fault that only shows between settings. `keys` lead to the one to change."""

    def __init__(self, keys: tuple[str, ...], message: str, hint: str = "") -> None:
        super().__init__(message)
        self.keys = keys
        self.hint = hint


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _accept_any_case(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        tidy = {}
        for key, value in table.items():
            name = plain_key(key)
            if name in tidy:
                raise SettingError((key,), "is given twice", "keep one of the two")
            tidy[name if name in cls.model_fields else key] = value
        return tidy


class Mode(StrEnum):
    TIMED = "timed"
    FREE = "free"
    SIMON = "simon"
    XIANGQI = "xiangqi"


class Protocol(StrEnum):
    COMPACT = "compact"
    CLASSIC = "classic"


class Difficulty(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


class GameSettings(Table):
    mode: Annotated[Mode, AnyCase] = Mode.TIMED
    protocol: Annotated[Protocol, AnyCase] = Protocol.COMPACT
    target: Annotated[Target, AnyCase] = ROSTER_DEFAULT.target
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


class LinkTimings(Table):
    """The operator can change these during play."""

    refresh_ms: Whole = Field(default=500, ge=50, le=1500)
    request_ms: Whole = Field(default=1000, ge=100, le=10_000)
    reply_wait_ms: Whole = Field(default=0, ge=0, le=500)  # 0: as long as the robot's target needs.
    strike_ms: Whole = Field(default=150, ge=0, le=2000)
    request_every: Whole = Field(default=10, ge=2, le=100)


class SimonSettings(Table):
    length: Whole = Field(default=8, ge=1, le=32)
    caps: tuple[Annotated[Whole, Field(ge=1, le=32)], ...] = ()  # For each target; by default an even share.
    flash_ms: Whole = Field(default=600, ge=100, le=5000)
    answer_seconds: Seconds = Field(default=45, ge=1, le=3600)
    bugs_roam: Flag = False
    health_counts: Flag = False


class Readings(Table):
    """The readings of a light sensor, in percent, that mean one kind of object to a Kodu program."""

    low: Whole = Field(ge=0, le=100)
    high: Whole = Field(ge=0, le=100)

    @model_validator(mode="before")
    @classmethod
    def _accept_pair(cls, value: Any) -> Any:
        if not isinstance(value, list) or len(value) != 2:
            raise SettingError((), "must be the lowest and the highest reading", "write it as [50, 51]")
        return {"low": value[0], "high": value[1]}

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.low > self.high:
            raise SettingError((), "has its lowest reading above its highest", "give the lower one first")
        return self


class Objects(Table):
    """Those that are left out keep the compiler's defaults."""

    apple: Readings | None = None
    tree: Readings | None = None
    rock: Readings | None = None
    border: Readings | None = None
