"""The settings of a roster that every game has."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from rcxc.targets import Target
from rcxhost.platforms import ROSTER_DEFAULT
from rcxhost.tomlfile.tables import AnyCase, SettingError, Table, Whole

LONGEST_MATCH = 86400  # Seconds.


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
