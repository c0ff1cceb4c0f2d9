"""A flat world seen from above, stepped on the timeline only while something in it moves."""

from collections.abc import Callable
from enum import StrEnum
from random import Random
from typing import NamedTuple, Protocol

import pymunk

from rcxhost.sim.timeline import Timeline

STEP = 0.02  # Sensors see a body's exact pose between steps, so these can be long.
WALL = "wall"
WALL_THICKNESS = 0.2
FRICTION = 0.5  # Of each of two surfaces that rub; pymunk multiplies them.


class Kind(StrEnum):
    WHEELS = "wheels"  # A wheel's motor has changed.
    BUMP = "bump"  # The detail names what the robot met.
    DARK = "dark"  # The centre of the "left" or "right" sensor has crossed onto black.
    STRIKE = "strike"  # A hammer's head has come down, on something or not.
    SHIELD = "shield"  # A bug's shield has closed; the detail names the hammer.
    TARGET = "target"  # A hammer has hit the target whose number is the detail.


class Happening(NamedTuple):
    """What really took place, whatever the robots believe."""

    time: float
    kind: Kind
    robot: str
    detail: str | int = ""


class Mover(Protocol):
    name: str

    def push(self) -> None:
        """Apply forces for the coming step."""

    def settle(self, now: float) -> bool:
        """Take in the step's result, and say whether another step is needed."""

    def touch(self, other: str, begins: bool) -> None: ...


class World:
    def __init__(self, timeline: Timeline, seed: int) -> None:
        self.timeline = timeline
        self.observers: list[Callable[[Happening], None]] = []
        self.space = pymunk.Space()
        self.space.collision_slop = 0.001
        self.space.iterations = 5
        self.space.on_collision(begin=self._begin, separate=self._separate)
        self._seed = seed
        self._names: dict[pymunk.Shape, str] = {}
        self._movers: dict[pymunk.Shape, Mover] = {}
        self._neighbours: dict[Mover, list[Mover]] = {}
        self._awake: dict[Mover, None] = {}  # Ordered, unlike a set, so that every run is the same.
        self._is_stepping = False

    def random(self, name: str) -> Random:
        """A stream of its own for each part, so that reading one sensor does not change another's noise."""
        return Random(f"{self._seed} {name}")

    def announce(self, kind: Kind, robot: str, detail: str | int = "", ago: float = 0.0) -> None:
        happening = Happening(self.timeline.now() - ago, kind, robot, detail)
        for observer in self.observers:
            observer(happening)

    def add_walls(self, width: float, height: float) -> None:
        near, right, top = -WALL_THICKNESS, width + WALL_THICKNESS, height + WALL_THICKNESS
        corners = [(near, near), (right, near), (right, top), (near, top)]
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            self._add_fixed(pymunk.Segment(self.space.static_body, start, end, WALL_THICKNESS), WALL)

    def add_post(self, name: str, x: float, y: float, radius: float) -> pymunk.Shape:
        return self._add_fixed(pymunk.Circle(self.space.static_body, radius, (x, y)), name)

    def add_mover(self, mover: Mover, shape: pymunk.Shape) -> None:
        shape.friction = FRICTION
        self._names[shape], self._movers[shape], self._neighbours[mover] = mover.name, mover, []

    def wake(self, mover: Mover) -> None:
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
