"""Brings the robots to their goals: what to send next, and what each reply means. It has no port or clock."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from rcx import boardcodes as codes
from rcx.boardcodes import Status
from rcxhost.games.xiangqi.grid import Stance, distance, neighbours
from rcxhost.games.xiangqi.planner import Barrier, Goal, Leg, NoWayError, Trip, plan
from rcxhost.games.xiangqi.protocol import Order, Report, ask

POLL_SECONDS = (0.5, 1.0, 1.8)  # By the crossings still to go. Every other brick has to hear each poll.
ROLL_CALL_SECONDS = 2.0  # Any packet also keeps LEGO's firmware from switching its brick off.
SILENT_AFTER = 20  # Tries in a row with no reply.


class Exchange(NamedTuple):
    robot: int
    messages: bytes


@dataclass
class _Drive:
    order: Order
    end: Stance
    may_have_started: bool = False
    acknowledged: bool = False


class Conductor:
    """For each `next_exchange` that is not None, send its messages and then call `hear` once."""

    def __init__(self, stances: Mapping[int, Stance]) -> None:
        self.stances = dict(stances)  # Where each robot was last known to be.
        self.unplaced = set(stances)  # These have yet to confirm where they stand.
        self.lost: set[int] = set()  # Only a person can say where these are.
        self.barriers: set[Barrier] = set()
        self.no_way: int | None = None  # The robot for which there is no path.
        self.trips: deque[Trip] = deque()  # The first is under way.
        self.orders_taken = 0
        self._goals: dict[int, Goal] = dict(stances)
        self._needs_plan = False
        self._legs: deque[Leg] = deque()
        self._drive: _Drive | None = None
        self._sequences = dict.fromkeys(stances, 0)
        self._misses: Counter[int] = Counter()
        self._roll = cycle(sorted(stances))
        self._called = next(self._roll)
        self._heard_at = 0.0

    @property
    def is_settled(self) -> bool:
        return not (self.unplaced or self.is_stuck or self._needs_plan or self.trips or self._drive)

    @property
    def is_stuck(self) -> bool:
        """Nothing will move until a person helps."""
        return bool(self.lost) or self.no_way is not None

    @property
    def silent(self) -> list[int]:
        return sorted(robot for robot, misses in self._misses.items() if misses >= SILENT_AFTER)

    @property
    def driving(self) -> int | None:
        return self._drive.order.robot if self._drive else None

    @property
    def crossings_ahead(self) -> range:
        """What the driving robot has still to pass, from where it last reported."""
        if self._drive is None:
            return range(0)
        step = codes.NEXT_CROSSING[self._drive.end.heading]
        return range(self.stances[self._drive.order.robot].crossing, self._drive.end.crossing + step, step)

    def may_be_moving(self, robot: int) -> bool:
        return robot == self.driving or robot in self.lost & self.unplaced

    def aim(self, goals: Mapping[int, Goal]) -> None:
        self._goals = dict(goals)
        self._plan_again()

    def place(self, robot: int, stance: Stance) -> None:
        """A person says where a robot stands still. From there it drives to its goal."""
        if self.driving == robot:
            self._drive = None
        self.stances[robot] = stance
        self.unplaced.add(robot)
        self.lost.discard(robot)
        self._plan_again()

    def mark_lost(self, robot: int) -> None:
        self.lost.add(robot)
        self._plan_again()

    def halt(self, robot: int) -> None:
        """Stop a robot wherever it is, which leaves it lost. Being told a place is what ends a drive."""
        self.place(robot, self.stances[robot])
        self.mark_lost(robot)

    def forget_barriers(self) -> None:
        self.barriers.clear()
        self._plan_again()

    def next_exchange(self, now: float) -> Exchange | None:
        if self._drive is None and not (self.unplaced or self.is_stuck):
            self._start_leg()
        if drive := self._drive:
            if not drive.acknowledged:
                return Exchange(drive.order.robot, drive.order.messages())
            robot = drive.order.robot
            to_go = distance(self.stances[robot].crossing, drive.end.crossing)
            pause = POLL_SECONDS[min(to_go, len(POLL_SECONDS) - 1)]
        elif self.unplaced:
            robot = min(self.unplaced, key=lambda robot: (self._misses[robot], robot))
            return Exchange(robot, Order(robot, 0, *self.stances[robot]).messages())
        else:
            robot, pause = self._called, ROLL_CALL_SECONDS
        return Exchange(robot, ask(robot)) if now - self._heard_at >= pause else None

    def hear(self, robot: int, report: Report | None, now: float) -> None:
        drive = self._drive if self.driving == robot else None
        self._misses[robot] = 0 if report else self._misses[robot] + 1
        if report or self._misses[robot] >= SILENT_AFTER:
            self._heard_at = now
            if robot == self._called:
                self._called = next(self._roll)
        if report is None:
            if drive:
                drive.may_have_started = True
        elif drive:
            self._follow(drive, report)
        elif robot in self.unplaced:
            if report == Report(robot, 0, Status.READY, self.stances[robot]):
                self.unplaced.remove(robot)
                self._sequences[robot] = 0
                self.orders_taken += 1
        elif robot not in self.lost:
            if report.status is Status.UNPLACED:
                self.unplaced.add(robot)
            else:
                self._expect_at_rest(report)

    def _expect_at_rest(self, report: Report) -> None:
        """On a poor link, the digits of different orders can pass the check together as a false order."""
        is_at_rest = report.status in (Status.READY, Status.BLOCKED)
        if not is_at_rest or report.stance != self.stances[report.robot]:
            self.halt(report.robot)

    def _plan_again(self) -> None:
        """A leg that is under way is finished first."""
        self._needs_plan, self.no_way = True, None
        self.trips.clear()
        self._legs.clear()

    def _start_leg(self) -> None:
        if self._needs_plan:
            self._needs_plan = False
            try:
                self.trips.extend(plan(self.stances, self._goals, self.barriers))
            except NoWayError as error:
                self.no_way = error.robot
        if not self.trips:
            return
        trip = self.trips[0]
        self._legs = self._legs or deque(trip.legs())
        heading, count = self._legs.popleft()
        deed = (codes.DRIVE if self._legs or trip.is_aside else codes.ARRIVE) + count
        sequence = (self._sequences[trip.robot] + 1) % codes.SEQUENCES
        end = self.stances[trip.robot].crossing + count * codes.NEXT_CROSSING[heading]
        self._drive = _Drive(Order(trip.robot, sequence, deed, heading), Stance(end, heading))

    def _follow(self, drive: _Drive, report: Report) -> None:
        robot = report.robot
        if report.status is Status.UNPLACED:
            # It has been restarted. If that happened on its way, no one knows where it stopped.
            (self.lost if drive.may_have_started else self.unplaced).add(robot)
        elif report.sequence != drive.order.sequence:
            self._expect_at_rest(report)
            return
        elif report.stance.crossing not in self.crossings_ahead:
            self.halt(robot)  # A false order with the right sequence number.
        else:
            self.orders_taken += not drive.acknowledged
            drive.acknowledged = drive.may_have_started = True
            self._sequences[robot], self.stances[robot] = report.sequence, report.stance
            if report.status is Status.DRIVING:
                return
            ahead = neighbours(report.stance.crossing).get(report.stance.heading)
            if report.status is Status.BLOCKED and ahead is not None:
                self.barriers.add((report.stance.crossing, ahead))
            elif report.status is not Status.READY or report.stance != drive.end:
                self.lost.add(robot)
        self._drive = None
        if report.status is not Status.READY or robot in self.lost:
            self._plan_again()
        elif self.trips and not self._legs:
            self.trips.popleft()
