"""The robots of a roster, and what to build for each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, get_type_hints

from pydantic import Field, ValidationInfo, field_validator, model_validator

from rcxc.build import Request
from rcxc.diagnostics import did_you_mean
from rcxc.errors import UserError
from rcxc.kodu import is_kodu, reading_defines
from rcxc.options import DEFAULT_OPTIONS, Options
from rcxc.targets import Target
from rcxhost.calibration import Measured, measured_robots
from rcxhost.names import LONGEST_NAME, clean_name
from rcxhost.platforms import DEFAULT
from rcxhost.roster.settings import GameTable, Objects
from rcxhost.tomlfile.tables import AnyCase, Flag, SettingError, Table, Whole, require_choice

VERSION = 1
MOST_ROBOTS = 40
_NAME = re.compile(r"\w[\w -]{0,31}")  # It becomes a file's name, on any system.
GUEST = "guest"  # The role of a robot that takes no notice of the PC. Every game has it.

Defines = dict[str, int | float | str]


class RobotTable(Table):
    program: str = Field(strict=True, min_length=1, pattern=r"^[^\x00]*$")
    role: str | None = None
    number: Annotated[Whole, Field(ge=1)] | None = None
    target: Annotated[Target, AnyCase] | None = None
    player: Flag = False
    team: str = Field(default="", strict=True)
    defines: dict[str, Any] = Field(default_factory=dict)

    @field_validator("role", mode="before")
    @classmethod
    def _check_role(cls, role: object, info: ValidationInfo) -> str:
        return require_choice(role, [*(info.context or ()), GUEST])

    @field_validator("team")
    @classmethod
    def _check_team(cls, team: str) -> str:
        try:
            return team and clean_name(team)
        except UserError:
            raise SettingError((), f"must have 1 to {LONGEST_NAME} letters") from None

    @field_validator("defines")
    @classmethod
    def _check_defines(cls, defines: dict[str, Any]) -> dict[str, Any]:
        for name, value in defines.items():
            if name in ("NUMBER", "CLASSIC"):
                raise SettingError((name,), "is set by the roster itself", "use 'number' or 'game.protocol'")
            if not isinstance(value, int | float | str):
                raise SettingError((name,), "must be a number, true, false, or Python source in quotes")
        return defines

    @property
    def actual_role(self) -> str:
        """Kodu has no words for the game link."""
        return GUEST if self.role is None or is_kodu(Path(self.program)) else self.role


class RosterTable(Table):
    """A whole file, to which the reader adds a game's sections. The context is the roles of all games."""

    version: Whole
    game: GameTable
    robots: dict[str, RobotTable] = Field(min_length=1, max_length=MOST_ROBOTS)

    @model_validator(mode="after")
    def _check_robots(self, info: ValidationInfo) -> Self:
        roles: Mapping[str, int] = info.context or {}
        names: set[str] = set()
        numbers: dict[int, str] = {}
        for name, robot in self.robots.items():
            if not _NAME.fullmatch(name):
                hint = "use up to 32 letters, digits, spaces, '-' and '_'"
                raise SettingError(("robots", name), "cannot be a robot's name", hint)
            if name.casefold() in names:
                raise SettingError(("robots", name), "differs from another robot's name only in its case")
            names.add(name.casefold())
            if robot.role is None and not is_kodu(Path(robot.program)):
                hint = f"the roles are {', '.join([*roles, GUEST])}"
                raise SettingError(("robots", name, "role"), "is missing", hint)
            if robot.actual_role == GUEST:
                continue
            keys = ("robots", name, "number")
            most = roles[robot.actual_role]
            if robot.number is None:
                raise SettingError(keys, "is missing", f"give each robot its own number from 1 to {most}")
            if robot.number > most:
                raise SettingError(keys, f"must be at most {most}, not {robot.number}")
            if robot.number in numbers:
                message = f"is {robot.number}, which is also the number of {numbers[robot.number]}"
                raise SettingError(keys, message, "give each robot its own")
            numbers[robot.number] = name
        return self


@dataclass(frozen=True)
class Robot:
    name: str
    program: Path
    role: str
    number: int  # 0 for a guest.
    target: Target
    is_player: bool  # The roster says `player = true`.
    defines: Defines
    team: str = ""


@dataclass(frozen=True, kw_only=True)
class Roster:
    """Each game has a subclass. A field whose type is a `Table` is the section of the file with that name."""

    modes: ClassVar[tuple[str, ...]]
    roles: ClassVar[Mapping[str, int]]  # With the highest number that a robot of that role may have.

    path: Path
    game: GameTable
    objects: Objects
    robots: tuple[Robot, ...]
    notes: tuple[str, ...] = ()  # Lines for the user, on targets that fell back.
    options: Options = DEFAULT_OPTIONS  # For building each robot.
    calibration: Mapping[str, Measured] = field(default_factory=dict)  # Of the real floor, by robot.

    @classmethod
    def sections(cls) -> dict[str, type[Table]]:
        hints = get_type_hints(cls).items()
        return {name: hint for name, hint in hints if isinstance(hint, type) and issubclass(hint, Table)}

    @classmethod
    def from_table(cls, path: Path, table: RosterTable) -> Self:
        robots = tuple(
            Robot(
                name,
                path.parent / robot.program.replace("\\", "/"),
                robot.actual_role,
                0 if robot.actual_role == GUEST else robot.number or 0,
                robot.target or table.game.target,
                robot.player,
                robot.defines,
                robot.team,
            )
            for name, robot in table.robots.items()
        )
        sections = {name: getattr(table, name) for name in cls.sections()}
        return cls(path=path, robots=robots, calibration=measured_robots(path), **sections)

    def with_settings(self, **settings: object) -> Self:
        """With other values for these keys of `[game]`."""
        return replace(self, game=self.game.model_validate(dict(self.game) | settings))

    def choose(
        self, target: Target | None = None, *, fall_back: bool = False, options: Options | None = None
    ) -> Self:
        """With every robot on this target. With `fall_back`, none stays on a target whose tool is missing."""
        robots = tuple(replace(robot, target=target or robot.target) for robot in self.robots)
        notes = self.notes
        if fall_back and target is None and self.may_fall_back():
            missing = [t for t in Target if any(r.target is t for r in robots) and not t.is_at_hand]
            robots = tuple(replace(r, target=DEFAULT.target) if r.target in missing else r for r in robots)
            if missing:
                tools = " or ".join(str(t.tool) for t in missing)
                notes += (
                    f"There is no {tools} here, so the simulator uses the {DEFAULT.target} target instead.",
                )
        chosen = replace(self, robots=robots, notes=notes, options=options or self.options)
        chosen.check()
        return chosen

    def requests(self) -> list[Request]:
        """What to build: one named request for each robot, in the roster's order."""
        self.check()
        return [self._request(robot) for robot in self.robots]

    def robot(self, name: str) -> Robot:
        for robot in self.robots:
            if robot.name.casefold() == name.casefold():
                return robot
        names = [robot.name for robot in self.robots]
        hint = f"{did_you_mean(name, names)} The robots are {', '.join(names)}".lstrip()
        raise UserError(f"{self.path} has no robot called '{name}'", hint)

    def check(self) -> None:
        """A game raises `UserError` here if the robots cannot be built as they are."""

    def defines(self, robot: Robot) -> Defines:
        """The constants that a game sets in this robot's program."""
        return {}

    def may_fall_back(self) -> bool:
        return True

    def _request(self, robot: Robot) -> Request:
        defines: Defines = {} if robot.role == GUEST else {"NUMBER": robot.number}
        defines |= self.defines(robot)
        if measured := self.calibration.get(robot.name):
            defines |= measured.defines
        for thing, readings in self.objects if is_kodu(robot.program) else ():
            if readings is not None:
                defines |= reading_defines(thing, readings.low, readings.high)
        return Request(robot.program, robot.target, defines | robot.defines, robot.name, self.options)
