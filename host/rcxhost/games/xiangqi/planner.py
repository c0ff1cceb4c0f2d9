"""Paths for the robots. One drives at a time, so a plan is a list of trips that cannot collide."""

from collections import deque
from collections.abc import Collection, Mapping, Set
from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

from rcx.boardcodes import HEADINGS, Heading
from rcxhost.games.xiangqi.grid import CORNERS, CROSSINGS, MARGIN, Stance, distance, neighbours

# Costs, roughly in tenths of a second.
CROSSING_COST = 20
QUARTER_TURN_COST = 10
STOP_COST = 10  # Each turn needs an order of its own.
SUSPECT_COST = 100  # What blocks the way to a crossing may well stand on it.
BLOCKER_COST = 10_000  # More than any detour: a robot moves aside only where no path is free.

Barrier = tuple[int, int]  # A robot met something on its way from the first crossing to the second.
Goal = Stance | None  # None is any place in the margin.
_Choice = tuple[int, frozenset[int], Heading | None]  # A robot, where it may end, and facing which way.


class NoWayError(Exception):
    def __init__(self, robot: int) -> None:
        super().__init__(robot)
        self.robot = robot


class Leg(NamedTuple):
    """Turn to a heading, and then drive straight."""

    heading: Heading
    crossings: int


class Trip(NamedTuple):
    robot: int
    path: tuple[int, ...]  # From the crossing where it stands.
    facing: Heading | None  # At the end; None is as it arrives.
    is_aside: bool = False  # It only makes way for another, or comes back from that.

    def legs(self) -> list[Leg]:
        legs: list[Leg] = []
        for start, end in pairwise(self.path):
            heading = next(heading for heading, beside in neighbours(start).items() if beside == end)
            count = legs.pop().crossings if legs and legs[-1].heading is heading else 0
            legs.append(Leg(heading, count + 1))
        if self.facing is not None and not (legs and legs[-1].heading is self.facing):
            legs.append(Leg(self.facing, 0))
        return legs


def turn_cost(start: Heading, end: Heading | None) -> int:
    if end is None or end is start:
        return 0
    return STOP_COST + QUARTER_TURN_COST * min((end - start) % HEADINGS, (start - end) % HEADINGS)


def is_at(stance: Stance, goal: Goal) -> bool:
    return stance.crossing in MARGIN if goal is None else stance == goal


def plan(
    stances: Mapping[int, Stance], goals: Mapping[int, Goal], barriers: Set[Barrier] = frozenset()
) -> list[Trip]:
    """Trips that bring every robot to its goal. Raises `NoWayError`."""
    return _Planner(stances, goals, barriers).run()


class _Planner:
    def __init__(
        self, stances: Mapping[int, Stance], goals: Mapping[int, Goal], barriers: Set[Barrier]
    ) -> None:
        self._stances = dict(stances)
        self._goals = goals
        self._closed = {*barriers, *((end, start) for start, end in barriers)}
        self._suspects = {end for _, end in barriers}
        self._trips: list[Trip] = []

    def run(self) -> list[Trip]:
        wanted = {goal.crossing for goal in self._goals.values() if goal is not None}
        while astray := [
            robot for robot, goal in self._goals.items() if not is_at(self._stances[robot], goal)
        ]:
            holders = self._holders()
            choices: list[_Choice] = []
            for robot in astray:
                goal = self._goals[robot]
                if goal is None:
                    # A robot in a corner could be walled in by two others.
                    choices.append((robot, MARGIN - CORNERS - holders.keys(), None))
                elif holders.get(goal.crossing, robot) == robot:
                    choices.append((robot, frozenset({goal.crossing}), goal.heading))
            if not choices:
                # They stand on each other's goals, so one of them waits somewhere else.
                robot = next(robot for robot in astray if self._stances[robot].crossing in wanted)
                choices.append((robot, frozenset(CROSSINGS) - wanted - holders.keys(), None))
            self._take_one(choices)
        return self._trips

    def _holders(self) -> dict[int, int]:
        return {stance.crossing: robot for robot, stance in self._stances.items()}

    def _take_one(self, choices: list[_Choice]) -> None:
        """The first robot with a free path goes; failing that, the one with the fewest blockers."""
        found = []
        for robot, ends, facing in choices:
            cost, path = self._search(robot, ends, facing)
            found.append((cost, Trip(robot, path, facing)))
            if cost < BLOCKER_COST:
                break
        _, trip = min(found, key=lambda pair: pair[0])
        before = dict(self._stances)
        asides = []
        for crossing in trip.path[1:]:
            if crossing in self._holders():
                asides += self._clear(crossing, trip)
        self._drive(trip)
        for aside in reversed(asides):
            home = before[aside.robot]
            facing = home.heading if aside.path[0] == home.crossing else None
            self._drive(Trip(aside.robot, aside.path[::-1], facing, is_aside=True))

    def _drive(self, trip: Trip) -> None:
        self._stances[trip.robot] = Stance(trip.path[-1], trip.legs()[-1].heading)
        self._trips.append(trip)

    def _exits(self, crossing: int) -> list[tuple[Heading, int]]:
        return [
            (way, end) for way, end in neighbours(crossing).items() if (crossing, end) not in self._closed
        ]

    def _search(
        self, robot: int, ends: Collection[int], facing: Heading | None
    ) -> tuple[int, tuple[int, ...]]:
        """A* over crossings and headings, to the cheapest of several ends."""
        start = self._stances[robot]
        held = self._holders().keys() - {start.crossing}
        left = [CROSSING_COST * min((distance(here, end) for end in ends), default=0) for here in CROSSINGS]
        frontier: list[tuple[int, int, bool, Heading, tuple[int, ...]]]
        frontier = [(left[start.crossing], 0, False, start.heading, (start.crossing,))]
        done = set()
        while frontier:
            _, cost, has_arrived, heading, path = heappop(frontier)
            if has_arrived:
                return cost, path
            here = path[-1]
            if (here, heading) in done:
                continue
            done.add((here, heading))
            if here in ends:
                total = cost + turn_cost(heading, facing)
                heappush(frontier, (total, total, True, heading, path))
            for way, there in self._exits(here):
                total = cost + turn_cost(heading, way) + CROSSING_COST
                total += BLOCKER_COST * (there in held) + SUSPECT_COST * (there in self._suspects)
                heappush(frontier, (total + left[there], total, False, way, (*path, there)))
        raise NoWayError(robot)

    def _clear(self, crossing: int, trip: Trip) -> list[Trip]:
        """Empty a crossing of the trip's path. Robots between it and the nearest room each move up one place.

        No one passes either end of the trip, so the same ways lead back once it has been made.
        """
        holders = self._holders()
        ways: deque[tuple[int, ...]] = deque([(crossing,)])
        seen = {crossing, trip.path[0], trip.path[-1]}
        while ways:
            way = ways.popleft()
            if way[-1] not in holders and way[-1] not in trip.path and way[-1] not in self._suspects:
                break
            for _, there in self._exits(way[-1]):
                if there not in seen:
                    seen.add(there)
                    ways.append((*way, there))
        else:
            raise NoWayError(trip.robot)
        stops = [index for index, here in enumerate(way) if here in holders] + [len(way) - 1]
        asides = [Trip(holders[way[i]], way[i : j + 1], None, is_aside=True) for i, j in pairwise(stops)][
            ::-1
        ]
        for aside in asides:
            self._drive(aside)
        return asides
