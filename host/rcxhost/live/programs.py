"""The robots' programs as they are edited during a game: the last of each that could be built."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from rcxc.artifact import Artifact
from rcxc.build import build_all
from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxhost.roster import Robot, Roster


def build_robots(roster: Roster) -> dict[str, Artifact]:
    return {artifact.name: artifact for artifact in build_all(roster.requests())}


def summary(error: UserError) -> str:
    """In one line, with the place in the program if it has one."""
    return (
        f"{error.diagnostics[0].span}: {error.message}" if isinstance(error, CompileError) else error.message
    )


class Programs:
    def __init__(self, roster: Roster, built: Mapping[str, Artifact]) -> None:
        self.last_good = dict(built)  # Replaced and never changed, since another thread may be reading it.
        self._roster = roster

    def build_all(self) -> dict[str, Artifact]:
        self.last_good = built = build_robots(self._roster)
        return built

    def build_what_builds(self) -> None:
        """Real bricks play without their sources, so a fault in one matters only when it is flashed."""
        try:
            self.build_all()
        except UserError:
            for robot in self._roster.robots:
                with suppress(UserError):
                    self._build(robot)

    def best(self, robot: Robot, warn: Callable[[str], None]) -> Artifact:
        """Its program as it is now, or else as it last was without a fault."""
        try:
            return self._build(robot)
        except UserError as error:
            if robot.name not in self.last_good:
                raise
            warn(f"it gets its last good program, because of {summary(error)}")
            return self.last_good[robot.name]

    def _build(self, robot: Robot) -> Artifact:
        built = build_robots(replace(self._roster, robots=(robot,)))
        self.last_good = self.last_good | built
        return built[robot.name]
