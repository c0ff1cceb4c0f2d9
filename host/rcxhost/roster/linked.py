"""The part of a roster that belongs to the counting protocol, for the games that use it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from rcx import codes
from rcxc.errors import UserError
from rcxhost.platforms import PLATFORMS
from rcxhost.roster.robots import Defines, Robot, Roster
from rcxhost.roster.settings import GameTable
from rcxhost.tomlfile.tables import AnyCase, Table, Whole


class Protocol(StrEnum):
    COMPACT = "compact"
    CLASSIC = "classic"


class LinkTimings(Table):
    """The operator can change these during play."""

    refresh_ms: Whole = Field(default=500, ge=50, le=1500)
    request_ms: Whole = Field(default=1000, ge=100, le=10_000)
    reply_wait_ms: Whole = Field(default=0, ge=0, le=500)  # 0: as long as the robot's target needs.
    strike_ms: Whole = Field(default=150, ge=0, le=2000)
    request_every: Whole = Field(default=10, ge=2, le=100)


class LinkedGameTable(GameTable):
    protocol: Annotated[Protocol, AnyCase] = Protocol.COMPACT


@dataclass(frozen=True, kw_only=True)
class LinkedRoster(Roster):
    game: LinkedGameTable
    link: LinkTimings

    @property
    def is_classic(self) -> bool:
        return self.game.protocol is Protocol.CLASSIC

    def may_fall_back(self) -> bool:
        """The target to fall back on cannot play `classic`, so the missing tool is the better message."""
        return not self.is_classic

    def defines(self, robot: Robot) -> Defines:
        return {"CLASSIC": True} if self.is_classic and robot.role in self.roles else {}

    def check(self) -> None:
        for robot in self.robots if self.is_classic else ():
            if not PLATFORMS[robot.target].plays_classic:
                raise UserError(
                    f"{self.path}: the classic protocol needs leJOS on every robot, but {robot.name} is "
                    f"built for {robot.target}: LEGO's firmware would execute each packet and answer it",
                    "use the compact protocol, or the lejos or native target for all robots",
                )
            if robot.number > codes.CLASSIC_ROBOTS:
                raise UserError(
                    f"{self.path}: a classic packet has room for robots 1 to {codes.CLASSIC_ROBOTS}, "
                    f"but {robot.name} has number {robot.number}",
                    f"use the compact protocol, which takes {codes.COMPACT_ROBOTS}",
                )
