"""What the tables of a TOML file are made of."""

import json
from collections.abc import Collection
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from rcxc.diagnostics import did_you_mean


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

    def __init__(self, keys: tuple[str | int, ...], message: str, hint: str = "") -> None:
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
