"""What the PC knows of one robot."""

import math

from rcx.codes import Condition
from rcxhost.live.protocol.reports import Report
from rcxhost.platforms import PLATFORMS
from rcxhost.roster import Robot

QUALITY_WEIGHT = 0.15  # Of the newest request, in the running share that is answered.
LATENCY_DECAY = 0.9
LONE_SILENCES = 3  # So many show that a robot is at fault, and not the tower or the light.


class Proxy:
    def __init__(self, robot: Robot, answers_calls: bool = False) -> None:
        self.robot = robot
        self.answers_calls = answers_calls  # It tells of a hit when all are called. If not, it is a striker.
        self.name = robot.name
        self.number = robot.number
        self.is_slow = PLATFORMS[robot.target].is_slow
        self.report: Report | None = None
        self.heard_at = -math.inf
        self.condition_since = -math.inf
        self.quality = 1.0
        self.requests = 0
        self.misses = 0  # In a row.
        self.garbles = 0  # Among those misses.
        self.lone_silences = 0  # How often, during those misses, another robot has answered after one.
        self.latency = 0.0  # From a request to the start of its reply: the worst of late.
        self.tower = 0  # The one to reach it by.
        self._has_just_missed = False

    @property
    def condition(self) -> Condition:
        return self.report.condition if self.report else Condition.FINE

    def hear(self, report: Report, now: float) -> None:
        if report.condition is not self.condition:
            self.condition_since = now
        self.report, self.heard_at = report, now

    def note_answer(self, latency: float) -> None:
        self._note_request(True)
        self.misses = self.garbles = self.lone_silences = 0
        self.latency = max(latency, self.latency * LATENCY_DECAY)

    def note_miss(self, is_garbled: bool) -> None:
        self._note_request(False)
        self.misses += 1
        self.garbles += is_garbled

    def note_other_answer(self) -> None:
        """The tower can hear, so a miss just before may be this robot's own fault."""
        self.lone_silences += self._has_just_missed
        self._has_just_missed = False

    def _note_request(self, is_answered: bool) -> None:
        self._has_just_missed = not is_answered
        self.requests += 1
        self.quality += (is_answered - self.quality) * QUALITY_WEIGHT
