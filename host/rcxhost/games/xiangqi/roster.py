"""Xiangqi's part of a roster."""

from typing import ClassVar

from rcx.boardcodes import ROBOTS
from rcxhost.roster import Roster

ROLE = "piece"


class XiangqiRoster(Roster):
    modes = ("xiangqi",)
    roles: ClassVar = {ROLE: ROBOTS}
