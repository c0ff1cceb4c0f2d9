"""A flat world seen from above, stepped on the timeline only while something in it moves."""

import math
from collections.abc import Callable
from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

import pymunk

from rcxc.errors import UserError
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world.plan import Plan
from rcxhost.sim.world.shapes import Disc, Pose

if TYPE_CHECKING:
    from rcxhost.sim.world.body import Body

STEP = 0.02  # Sensors see a body's exact pose between steps, so these can be long.
WALL = "wall"
WALL_THICKNESS = 0.2
FRICTION = 0.5  # Of each of two surfaces that rub; pymunk multiplies them.
START_CLEARANCE = 0.02
START_SPACING = 0.05


class Kind(StrEnum):
    WHEELS = "wheels"  # A wheel's motor has changed.
    BUMP = "bump"  # The detail names what the robot met.


class Happening(NamedTuple):
    """What really took place, whatever the robots believe."""

    time: float
    kind: StrEnum  # A `Kind`, or one of a game's own.
    robot: str
    detail: str | int = ""


class World:
    def __init__(self, timeline: Timeline, plan: Plan, seed: int = 0) -> None:
        self.timeline, self.floor = timeline, plan.floor
        self.robots: dict[str, Body] = {}
        self.observers: list[Callable[[Happening], None]] = []
        self.space = pymunk.Space()
        self.space.collision_slop = 0.001
        self.space.iterations = 5
        self.space.on_collision(begin=self._begin, separate=self._separate)
        self._seed = seed
        self._names: dict[pymunk.Shape, str] = {}
        self._movers: dict[pymunk.Shape, Body] = {}
        self._neighbours: dict[Body, list[Body]] = {}
        self._awake: dict[Body, None] = {}  # Ordered, unlike a set, so that every run is the same.
        self._is_stepping = False
        self._random = self.random("field")
        if plan.has_walls:
            self._add_walls(self.floor.width, self.floor.height)

    def random(self, name: str) -> Random:
        """A stream of its own for each part, so that reading one sensor does not change another's noise."""
        return Random(f"{self._seed} {name}")

    def announce(self, kind: StrEnum, robot: str, detail: str | int = "", ago: float = 0.0) -> None:
        happening = Happening(self.timeline.now() - ago, kind, robot, detail)
        for observer in self.observers:
            observer(happening)

    def layout(self) -> dict[str, Any]:
        """What never changes, as plain data."""
        floor = self.floor
        patches = [
            {"name": name, "raw": raw, "colour": colour, **area._asdict()}
            for name, area, raw, colour in floor.marks
            if isinstance(area, Disc)
        ]
        return {"width": floor.width, "height": floor.height, "border": floor.border, "patches": patches}

    def snapshot(self) -> dict[str, Any]:
        return {"time": round(self.timeline.now(), 3), "robots": [r.snapshot() for r in self.robots.values()]}

    def free_start(self, radius: float) -> Pose:
        """One of the roomiest places on plain white, where a robot can take its first floor reading."""
        edge = self.floor.border + radius + START_CLEARANCE
        places = [
            (x, y)
            for x in _spaced(edge, self.floor.width - edge)
            for y in _spaced(edge, self.floor.height - edge)
            if self.floor.mark_at(x, y, radius + START_CLEARANCE) is None
        ]

        def gap(place: tuple[float, float]) -> float:
            gaps = (math.dist(place, r.home[:2]) - r.chassis.radius - radius for r in self.robots.values())
            return min(gaps, default=math.inf)

        places = [place for place in places if gap(place) > START_CLEARANCE]
        if not places:
            raise UserError("the simulated field has no room for another robot", "use fewer robots")
        places.sort(key=lambda place: -min(gap(place), -2 * self.floor.depth_in_border(*place)))
        x, y = self._random.choice(places[: 1 + len(places) // 10])
        return Pose(x, y, self._random.uniform(0, math.tau))

    def _add_walls(self, width: float, height: float) -> None:
        near, right, top = -WALL_THICKNESS, width + WALL_THICKNESS, height + WALL_THICKNESS
        corners = [(near, near), (right, near), (right, top), (near, top)]
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            self._add_fixed(pymunk.Segment(self.space.static_body, start, end, WALL_THICKNESS), WALL)

    def add_post(self, name: str, x: float, y: float, radius: float) -> pymunk.Shape:
        return self._add_fixed(pymunk.Circle(self.space.static_body, radius, (x, y)), name)

    def add_mover(self, mover: "Body", shape: pymunk.Shape) -> None:
        shape.friction = FRICTION
        self._names[shape], self._movers[shape], self._neighbours[mover] = mover.name, mover, []

    def wake(self, mover: "Body") -> None:
        self._awake[mover] = None
        if not self._is_stepping:
            self._is_stepping = True
            self.timeline.call_later(STEP, self._step)

    def _add_fixed(self, shape: pymunk.Shape, name: str) -> pymunk.Shape:
        shape.friction = FRICTION
        self._names[shape] = name
        self.space.add(shape)
        return shape

    def _step(self) -> None:
        for mover in self._awake:
            mover.push()
        self.space.step(STEP)
        now = self.timeline.now()
        stepped, self._awake = self._awake, {}
        for mover in stepped:
            if mover.settle(now):
                self._awake[mover] = None
        # Whatever touches a moving body may be pushed by it, and by way of that the next one.
        waiting = list(self._awake)
        while waiting:
            for neighbour in self._neighbours[waiting.pop()]:
                if neighbour not in self._awake:
                    self._awake[neighbour] = None
                    waiting.append(neighbour)
        self._is_stepping = bool(self._awake)
        if self._is_stepping:
            self.timeline.call_later(STEP, self._step)

    def _begin(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._note_contact(arbiter, begins=True)

    def _separate(self, arbiter: pymunk.Arbiter, space: pymunk.Space, data: object) -> None:
        self._note_contact(arbiter, begins=False)

    def _note_contact(self, arbiter: pymunk.Arbiter, begins: bool) -> None:
        first, second = arbiter.shapes
        for shape, other in ((first, second), (second, first)):
            if (mover := self._movers.get(shape)) is None:
                continue
            if (neighbour := self._movers.get(other)) is not None:
                (self._neighbours[mover].append if begins else self._neighbours[mover].remove)(neighbour)
            if begins:
                self._awake[mover] = None
            mover.touch(self._names[other], begins)


def _spaced(low: float, high: float) -> list[float]:
    return [low + step * START_SPACING for step in range(int((high - low) / START_SPACING) + 1)]
