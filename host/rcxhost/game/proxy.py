"""What the PC knows of one robot."""

import math

from rcx.codes import Condition
from rcxc.targets import Target
from rcxhost.game.reports import Counted, HitCounter, Report
from rcxhost.roster import Robot

QUALITY_WEIGHT = 0.15  # Of the newest request, in the running share that is answered.
LATENCY_DECAY = 0.9


class Proxy:
    def __init__(self, robot: Robot) -> None:
        self.robot = robot
        self.name = robot.name
        self.number = robot.number
        self.is_slow = robot.target is not Target.LEJOS  # LEGO's firmware takes 5 ms for each step.
        self.report: Report | None = None
        self.heard_at = -math.inf
        self.condition_since = -math.inf
        self.twin_heard_at = -math.inf
        self.quality = 1.0
        self.requests = 0
        self.misses = 0  # In a row.
        self.garbles = 0  # Among those misses.
        self.latency = 0.0  # From a request to the start of its reply: the worst of late.
        self.tower = 0  # The one to reach it by.
        self.is_reset_due = False  # Its next new life comes of our reset, and is no news.
        self._counter = HitCounter()

    @property
    def condition(self) -> Condition:
        return self.report.condition if self.report else Condition.FINE

    def forget_hits(self) -> None:
        self._counter = HitCounter()
        self.is_reset_due = True

    def hear(self, report: Report, now: float) -> Counted:
        if report.condition is not self.condition:
            self.condition_since = now
        self.report, self.heard_at = report, now
        counted = self._counter.count(report)
        if counted.is_twin:
            self.twin_heard_at = now
        return counted

    def note_answer(self, latency: float) -> None:
        self._note_request(True)
        self.misses = self.garbles = 0
        self.latency = max(latency, self.latency * LATENCY_DECAY)

    def note_miss(self, is_garbled: bool) -> None:
        self._note_request(False)
        self.misses += 1
        self.garbles += is_garbled

    def _note_request(self, is_answered: bool) -> None:
        self.requests += 1
        self.quality += (is_answered - self.quality) * QUALITY_WEIGHT
