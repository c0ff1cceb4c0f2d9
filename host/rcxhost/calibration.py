"""What each robot's light sensors read on the builder's own floor. It is kept in a file beside the roster."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Annotated, Self

from pydantic import Field, model_validator

from rcxc.errors import UserError
from rcxc.files import write_atomically
from rcxhost.tomlfile.reading import TomlFile
from rcxhost.tomlfile.tables import SettingError, Table, Whole

VERSION = 1
LEAST_CONTRAST = 16  # Raw. Noise and a sensor's own drift take up several.
HEADING = (
    "# Written by `rcxpy calibrate`: raw readings, and the constants that the next flash takes from them."
)

Raw = Annotated[Whole, Field(ge=0, le=1023)]
Surface = dict[int, int]  # What each port reads on it.


class Readings(Table):
    white: Raw
    patch: Raw | None = None
    black: Raw

    @model_validator(mode="after")
    def _black_is_darker(self) -> Self:
        if self.white >= self.black:
            raise SettingError(("black",), "must be more than white", "run 'rcxpy calibrate' again")
        return self


class Measured(Table):
    """One robot."""

    sensors: dict[str, Readings] = Field(min_length=1)
    defines: dict[str, Whole] = Field(default_factory=dict)


class Calibration(Table):
    version: Whole = VERSION
    robots: dict[str, Measured] = Field(min_length=1)

    def white_and_black(self) -> tuple[float, float]:
        """The means over all sensors."""
        every = [readings for robot in self.robots.values() for readings in robot.sensors.values()]
        return fmean(each.white for each in every), fmean(each.black for each in every)


def path_beside(roster: Path) -> Path:
    return roster.with_suffix(".calibration.toml")


def read_calibration(path: Path) -> Calibration:
    file = TomlFile(path, "calibration", VERSION, "`rcxpy calibrate` writes one")
    return file.validate(Calibration, file.document)


def measured_robots(roster: Path) -> dict[str, Measured]:
    path = path_beside(roster)
    return read_calibration(path).robots if path.exists() else {}


def keep(roster: Path, name: str, measured: Measured) -> Path:
    """The other robots' readings stay."""
    path = path_beside(roster)
    lines = [HEADING, f"version = {VERSION}"]
    for robot in (measured_robots(roster) | {name: measured}).items():
        lines += _table(*robot)
    try:
        write_atomically(path, "\n".join([*lines, ""]).encode())
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}", "make its folder writable") from None
    return path


def thresholds(white: Surface, patch: Surface, black: Surface) -> dict[str, int]:
    """How far above its own white a sensor's reading means a patch, and black: about halfway to each."""
    contrast = min(black[port] - white[port] for port in white)
    if contrast < LEAST_CONTRAST:
        raise UserError(
            f"black reads only {contrast} darker than white, and {LEAST_CONTRAST} is the least that will do",
            "lower the sensors to 5 mm above the floor, shade them, and use a matt black",
        )
    patches = [patch[port] - white[port] for port in patch]
    if not patches:
        return {"BLACK": contrast // 2}
    if min(patches) < LEAST_CONTRAST / 2 or max(patches) > contrast - LEAST_CONTRAST:
        raise UserError(
            "the patch reads too much like white, or like black", "use a patch of another colour, or skip it"
        )
    return {"PATCH": min(patches) // 2, "BLACK": max(contrast // 2, max(patches) + LEAST_CONTRAST // 2)}


def _table(name: str, measured: Measured) -> Iterator[str]:
    def inline(values: dict[str, int]) -> str:
        return f"{{ {', '.join(f'{key} = {value}' for key, value in values.items())} }}"

    yield f"\n[robots.{json.dumps(name, ensure_ascii=False)}]"
    for port, readings in measured.sensors.items():
        yield f"sensors.{port} = {inline(readings.model_dump(exclude_none=True))}"
    yield f"defines = {inline(measured.defines)}"
