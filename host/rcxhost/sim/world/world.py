"""A plan brought to life: its floor and walls, and the things and robots on it."""

import math
from collections.abc import Callable
from enum import StrEnum
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple

from rcxc.diagnostics import did_you_mean
from rcxc.errors import UserError
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world.light import lux_from_lamp
from rcxhost.sim.world.physics import Mover, Physics
from rcxhost.sim.world.plan import Plan
from rcxhost.sim.world.shapes import Line, Point, Pose, Shape, segments_of
from rcxhost.sim.world.things import Thing

if TYPE_CHECKING:
    from rcxhost.sim.world.body import Body

WALL = "wall"
FENCE_THICKNESS = 0.4
START_CLEARANCE = 0.02
START_SPACING = 0.05
MOST_START_ROWS = 50


class Kind(StrEnum):
    WHEELS = "wheels"  # A wheel's motor has changed.
    PRESS = "press"  # A touch sensor has closed on a port that was open. The detail is the port.
    BUMP = "bump"  # The detail names what the robot met.


class Happening(NamedTuple):
    """What really took place, whatever the robots believe."""

    time: float
    kind: StrEnum  # A `Kind`, or one of a game's own.
    robot: str
    detail: str | int = ""


class World:
    def __init__(self, timeline: Timeline, plan: Plan, seed: int = 0) -> None:
        self.timeline, self.plan, self.floor, self.lighting = timeline, plan, plan.floor, plan.lighting
        self.physics = Physics(timeline)
        self.robots: dict[str, Body] = {}
        self.observers: list[Callable[[Happening], None]] = []
        self._seed = seed
        self._random = self.random("field")
        if plan.has_fence:
            near = -FENCE_THICKNESS / 2
            right, top = self.floor.width - near, self.floor.height - near
            corners = [(near, near), (right, near), (right, top), (near, top)]
            self.physics.add_fixed(WALL, Line(segments_of(corners, closed=True), FENCE_THICKNESS))
        for obstacle in plan.obstacles:
            self.physics.add_fixed(obstacle.name, obstacle.shape)
        self.things = {thing.name: Thing(self.physics, thing) for thing in plan.things}

    @property
    def movers(self) -> list[Mover]:
        return [*self.robots.values(), *self.things.values()]

    def random(self, name: str) -> Random:
        """A stream of its own for each part, so that reading one sensor does not change another's noise."""
        return Random(f"{self._seed} {name}")

    def announce(self, kind: StrEnum, robot: str, detail: str | int = "", ago: float = 0.0) -> None:
        for observer in self.observers:
            observer(Happening(self.timeline.now() - ago, kind, robot, detail))

    def find(self, name: str) -> Mover:
        """A robot, a thing or a lamp."""
        movers = {mover.name: mover for mover in self.movers}
        if name not in movers:
            hint = did_you_mean(name, movers) or f"it has {', '.join(movers)}"
            raise UserError(f"this world has no robot or thing called '{name}'", hint)
        return movers[name]

    def carry(self, mover: Mover, x: float, y: float, heading: float | None = None) -> None:
        """Put it down as near there as the floor's edges allow, and perhaps turn it."""
        edge = mover.radius if self.plan.has_fence else 0.0
        x, y = min(max(x, edge), self.floor.width - edge), min(max(y, edge), self.floor.height - edge)
        mover.place(Pose(x, y, mover.pose.heading if heading is None else heading))

    def send_home(self) -> None:
        for mover in self.movers:
            mover.place(mover.home)

    def lux_at(self, eye: Point, facing: float, viewer: Mover) -> float:
        """The light on a sensor that looks level: the room's, and that of each lamp in sight."""
        lux = self.lighting.lux
        for lamp in self.movers:
            if lamp is not viewer and (brightness := lamp.brightness):
                x, y, _ = lamp.pose
                off_axis = math.remainder(math.atan2(y - eye[1], x - eye[0]) - facing, math.tau)
                if abs(off_axis) < math.pi / 2 and self.physics.is_in_sight(eye, viewer, lamp):
                    lux += lux_from_lamp(brightness, math.dist(eye, (x, y)), off_axis)
        return lux

    def layout(self) -> dict[str, Any]:
        """What never changes, as plain data."""
        floor = self.floor
        return {
            "width": floor.width,
            "height": floor.height,
            "border": floor.border,
            "ground": floor.ground.colour,
            "picture": floor.picture and floor.picture.for_page,
            "lux": self.lighting.lux,
            "fence": self.plan.has_fence,
            "patches": [
                _outline(name, area, paint.colour)
                for name, area, paint in floor.marks
                if isinstance(area, Shape)
            ],
            "obstacles": [_outline(*obstacle) for obstacle in self.plan.obstacles],
            "things": [
                _outline(name, thing.plan.shape, thing.plan.colour)
                | {"radius": thing.radius, "brightness": thing.brightness}
                for name, thing in self.things.items()
            ],
        }

    def snapshot(self) -> dict[str, Any]:
        return {
            "time": round(self.timeline.now(), 3),
            "robots": [robot.snapshot() for robot in self.robots.values()],
            "things": [thing.snapshot() for thing in self.things.values()],
        }

    def free_start(self, radius: float) -> Pose:
        """One of the roomiest places, on bare floor if any is, where a robot can take its first reading."""
        floor, room = self.floor, radius + START_CLEARANCE
        edge = floor.border + radius + START_CLEARANCE
        homes = [(mover.home[:2], mover.radius) for mover in self.movers]

        def gap(place: Point) -> float:
            return min((math.dist(place, home) - size - radius for home, size in homes), default=math.inf)

        places = [
            (x, y)
            for x in _spaced(edge, floor.width - edge)
            for y in _spaced(edge, floor.height - edge)
            if gap((x, y)) > START_CLEARANCE
            and all(obstacle.shape.depth(x, y) < -room for obstacle in self.plan.obstacles)
        ]
        if not places:
            raise UserError("the simulated floor has no room for another robot", "use fewer robots")
        places = [at for at in places if not floor.mark_at(*at, room) and floor.darkness(*at) < 0.5] or places
        places.sort(key=lambda place: -min(gap(place), -2 * floor.depth_in_border(*place)))
        x, y = self._random.choice(places[: 1 + len(places) // 10])
        return Pose(x, y, self._random.uniform(0, math.tau))


def _spaced(low: float, high: float) -> list[float]:
    spacing = max(START_SPACING, (high - low) / MOST_START_ROWS)
    return [low + step * spacing for step in range(math.floor((high - low) / spacing) + 1)]


def _outline(name: str, shape: Shape, colour: str) -> dict[str, Any]:
    return {"name": name, "colour": colour, **shape._asdict()}
