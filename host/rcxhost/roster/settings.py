"""What a roster's tables are made of, and the settings that every game has."""

import json
from collections.abc import Collection
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from rcxc.diagnostics import did_you_mean
from rcxc.targets import Target
from rcxhost.platforms import ROSTER_DEFAULT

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


def require_choice(value: object, choices: Collection[str]) -> str:
    """For a setting whose choices are not known until the games are."""
    if isinstance(value, str) and (choice := value.strip().lower()) in choices:
        return choice
    *others, last = (f"'{choice}'" for choice in choices)
    message = f"must be {', '.join(others)} or {last}, not {show(value)}"
    raise SettingError((), message, did_you_mean(str(value), choices))


def show(value: object) -> str:
    return json.dumps(value, default=str, ensure_ascii=False)[:40]


class Table(BaseModel):
    # Deferred, since `rcxpy --help` imports every game's tables and reads none.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _accept_any_case(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        renamed = {}
        for key, value in table.items():
            name = plain_key(key)
            if name in renamed:
                raise SettingError((key,), "is given twice", "keep one of the two")
            renamed[name if name in cls.model_fields else key] = value
        return renamed


class GameTable(Table):
    """The keys of `[game]` that every game has. A game adds its own in a subclass."""

    mode: str = ""  # The reader fills it in.
    target: Annotated[Target, AnyCase] = ROSTER_DEFAULT.target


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
