"""The robots of a roster, and what to build for each."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from rcx import codes
from rcxc.build import Request
from rcxc.errors import UserError
from rcxc.kodu import is_kodu, reading_defines
from rcxc.targets import Target
from rcxhost.platforms import DEFAULT, PLATFORMS
from rcxhost.roster.settings import (
    AnyCase,
    Flag,
    GameSettings,
    Levels,
    LinkTimings,
    Mode,
    Objects,
    Points,
    Protocol,
    SettingError,
    SimonSettings,
    Table,
    Whole,
)

VERSION = 1
MOST_PIECES = 32
MOST_ROBOTS = 40
_NAME = re.compile(r"\w[\w -]{0,31}")  # It becomes a file's name, on any system.


class Role(StrEnum):
    HAMMER = "hammer"
    BUG = "bug"
    GUEST = "guest"  # Has a bug's body, and takes no notice of the PC.
    PIECE = "piece"


class RobotTable(Table):
    program: str = Field(strict=True, min_length=1, pattern=r"^[^\x00]*$")
    role: Annotated[Role, AnyCase] | None = None
    number: Annotated[Whole, Field(ge=1)] | None = None
    target: Annotated[Target, AnyCase] | None = None
    player: Flag = False
    defines: dict[str, Any] = Field(default_factory=dict)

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
    def actual_role(self) -> Role:
        """Kodu has no words for the game link."""
        return Role.GUEST if self.role is None or is_kodu(Path(self.program)) else self.role


class RosterTable(Table):
    """A whole file."""

    version: Whole
    game: GameSettings = GameSettings()
    points: Points = Points()
    difficulty: Levels = Levels()
    link: LinkTimings = LinkTimings()
    simon: SimonSettings = SimonSettings()
    objects: Objects = Objects()
    robots: dict[str, RobotTable] = Field(min_length=1, max_length=MOST_ROBOTS)

    @model_validator(mode="after")
    def _check_robots(self) -> Self:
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
                raise SettingError(("robots", name, "role"), "is missing", f"the roles are {', '.join(Role)}")
            if robot.actual_role is Role.GUEST:
                continue
            keys = ("robots", name, "number")
            most = MOST_PIECES if robot.role is Role.PIECE else codes.COMPACT_ROBOTS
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
    role: Role
    number: int  # 0 for a guest.
    target: Target
    is_player: bool  # Every hammer, and a bug that a player steers.
    defines: dict[str, int | float | str]


@dataclass(frozen=True)
class Roster:
    path: Path
    game: GameSettings
    points: Points
    difficulty: Levels
    link: LinkTimings
    simon: SimonSettings
    objects: Objects
    robots: tuple[Robot, ...]
    notes: tuple[str, ...] = ()  # Lines for the user, on targets that fell back.

    @classmethod
    def from_table(cls, path: Path, table: RosterTable) -> Self:
        robots = tuple(
            Robot(
                name,
                path.parent / robot.program.replace("\\", "/"),
                robot.actual_role,
                0 if robot.actual_role is Role.GUEST else robot.number or 0,
                robot.target or table.game.target,
                robot.actual_role is Role.HAMMER or (robot.actual_role is Role.BUG and robot.player),
                robot.defines,
            )
            for name, robot in table.robots.items()
        )
        settings = (table.game, table.points, table.difficulty, table.link, table.simon, table.objects)
        return cls(path, *settings, robots)

    def choose(
        self,
        target: Target | None = None,
        *,
        fall_back: bool = False,
        protocol: Protocol | None = None,
        mode: Mode | None = None,
    ) -> Self:
        """The roster as the command line changes it. With `fall_back`, its `notes` say what fell back."""
        game = self.game.model_copy(
            update={"protocol": protocol or self.game.protocol, "mode": mode or self.game.mode}
        )
        robots = tuple(replace(robot, target=target or robot.target) for robot in self.robots)
        notes = self.notes
        # Only leJOS can play `classic`, so there the missing tool is the better message.
        if fall_back and target is None and game.protocol is not Protocol.CLASSIC:
            missing = [t for t in Target if any(r.target is t for r in robots) and not t.is_at_hand]
            robots = tuple(replace(r, target=DEFAULT.target) if r.target in missing else r for r in robots)
            if missing:
                tools = " or ".join(str(t.tool) for t in missing)
                notes += (f"There is no {tools} here, so the simulator uses the direct target instead.",)
        chosen = replace(self, game=game, robots=robots, notes=notes)
        chosen._check_protocol()
        return chosen

    def lasting(self, seconds: float) -> Self:
        return replace(self, game=self.game.model_copy(update={"seconds": seconds}))

    def requests(self) -> list[Request]:
        """What to build: one named request for each robot, in the roster's order."""
        self._check_protocol()
        return [self._request(robot) for robot in self.robots]

    def robot(self, name: str) -> Robot:
        from rcxc.diagnostics import did_you_mean

        for robot in self.robots:
            if robot.name.casefold() == name.casefold():
                return robot
        names = [robot.name for robot in self.robots]
        hint = f"{did_you_mean(name, names)} The robots are {', '.join(names)}".lstrip()
        raise UserError(f"{self.path} has no robot called '{name}'", hint)

    def _request(self, robot: Robot) -> Request:
        defines: dict[str, int | float | str] = {}
        if robot.role is not Role.GUEST:
            defines["NUMBER"] = robot.number
        if robot.role in (Role.HAMMER, Role.BUG) and self.game.protocol is Protocol.CLASSIC:
            defines["CLASSIC"] = True
        for thing, readings in self.objects if is_kodu(robot.program) else ():
            if readings is not None:
                defines |= reading_defines(thing, readings.low, readings.high)
        return Request(robot.program, robot.target, defines | robot.defines, robot.name)

    def _check_protocol(self) -> None:
        if self.game.protocol is not Protocol.CLASSIC:
            return
        for robot in self.robots:
            if not PLATFORMS[robot.target].plays_classic:
                raise UserError(
                    f"{self.path}: the classic protocol needs leJOS on every robot, but {robot.name} is "
                    f"built for {robot.target}: LEGO's firmware would execute each packet and answer it",
                    "use the compact protocol, or the lejos target for all robots",
                )
            if robot.number > codes.CLASSIC_ROBOTS:
                raise UserError(
                    f"{self.path}: a classic packet has room for robots 1 to {codes.CLASSIC_ROBOTS}, "
                    f"but {robot.name} has number {robot.number}",
                    f"use the compact protocol, which takes {codes.COMPACT_ROBOTS}",
                )
