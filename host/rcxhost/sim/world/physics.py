"""Things that slide and collide, seen from above, stepped on the timeline only while one of them moves."""

from abc import ABC, abstractmethod
from typing import Any

import pymunk

from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world.shapes import Disc, Line, Point, Pose, Shape

STEP = 0.02  # Sensors see a body's exact pose between steps, so these can be long.
FRICTION = 0.5  # Of each of two surfaces that rub; pymunk multiplies them.


class Mover(ABC):
    """A robot, or a thing that can be pushed. It starts lifted."""

    def __init__(self, physics: "Physics", name: str, body: pymunk.Body, shape: Shape, home: Pose) -> None:
        self.name, self.home = name, home
        self.lifted = True
        [self.solid] = _solids(body, shape)
        self._physics, self._body = physics, body
        self._pose, self._posed_at = home, 0.0
        self._vx = self._vy = self._spin = 0.0
        physics.add_mover(self)

    @property
    def pose(self) -> Pose:
        """Exact between steps too: the next step will move the body at these same speeds."""
        if not (self._vx or self._vy or self._spin):
            return self._pose
        x, y, heading = self._pose
        since = self._physics.timeline.now() - self._posed_at
        return Pose(x + self._vx * since, y + self._vy * since, heading + self._spin * since)

    @property
    @abstractmethod
    def radius(self) -> float:
        """Of a circle that holds it."""

    @property
    @abstractmethod
    def brightness(self) -> float:
        """Of its lamp just now, in lux at a metre."""

    def lift(self) -> None:
        if not self.lifted:
            self._pose = self.pose
            self._physics.space.remove(*self._parts())
        self.lifted = True
        self._halt()

    def place(self, pose: Pose) -> None:
        self.lift()
        self._pose, self._posed_at = pose, self._physics.timeline.now()
        self._body.position, self._body.angle = (pose.x, pose.y), pose.heading
        self._physics.space.add(*self._parts())
        self.lifted = False
        self._physics.wake(self)

    def push(self) -> None:  # noqa: B027
        """Apply forces for the coming step."""

    @abstractmethod
    def settle(self, now: float) -> bool:
        """Take in the step's result, and say whether another step is needed."""

    def touch(self, other: pymunk.Shape, name: str, direction: float | None) -> None:  # noqa: B027
        """Something has touched it from that direction, or with none has let go."""

    def _parts(self) -> tuple[Any, ...]:
        return self.solid, self._body

    def _take_motion(self, now: float) -> None:
        body = self._body
        self._pose, self._posed_at = Pose(*body.position, body.angle), now
        self._vx, self._vy = body.velocity
        self._spin = body.angular_velocity

    def _halt(self) -> None:
        self._body.velocity, self._body.angular_velocity = (0, 0), 0
        self._vx = self._vy = self._spin = 0.0


class Physics:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline = timeline
        self.space = pymunk.Space()
        self.space.collision_slop = 0.001
        self.space.iterations = 5
        self.space.on_collision(begin=self._begin, separate=self._separate)
        self._names: dict[pymunk.Shape, str] = {}
        self._movers: dict[pymunk.Shape, Mover] = {}
        self._neighbours: dict[Mover, list[Mover]] = {}
        self._awake: dict[Mover, None] = {}  # Ordered, unlike a set, so that every run is the same.
        self._is_stepping = False

    def add_fixed(self, name: str, shape: Shape) -> list[pymunk.Shape]:
        solids = _solids(self.space.static_body, shape)
        self._names |= dict.fromkeys(solids, name)
        self.space.add(*solids)
        return solids

    def add_mover(self, mover: Mover) -> None:
        self._names[mover.solid], self._movers[mover.solid], self._neighbours[mover] = mover.name, mover, []

    def wake(self, mover: Mover) -> None:
        self._awake[mover] = None
        if not self._is_stepping:
            self._is_stepping = True
            self.timeline.call_later(STEP, self._step)

    def is_in_sight(self, eye: Point, viewer: Mover, seen: Mover) -> bool:
        hits = self.space.segment_query(eye, seen.pose[:2], 0, pymunk.ShapeFilter())
        return all(hit.shape in (viewer.solid, seen.solid) for hit in hits)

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
        for shape, other, sign in ((first, second, 1), (second, first, -1)):
            if (mover := self._movers.get(shape)) is None:
                continue
            if (neighbour := self._movers.get(other)) is not None:
                (self._neighbours[mover].append if begins else self._neighbours[mover].remove)(neighbour)
            if begins:
                self._awake[mover] = None
            mover.touch(other, self._names[other], (arbiter.normal * sign).angle if begins else None)


def _solids(body: pymunk.Body, shape: Shape) -> list[pymunk.Shape]:
    solids: list[pymunk.Shape]
    if isinstance(shape, Disc):
        solids = [pymunk.Circle(body, shape.radius, (shape.x, shape.y))]
    elif isinstance(shape, Line):
        solids = [pymunk.Segment(body, start, end, shape.width / 2) for start, end in shape.segments]
    else:
        solids = [pymunk.Poly(body, shape.corners)]
    for solid in solids:
        solid.friction = FRICTION
    return solids
