"""The playing field: walls, floor, targets and the robots on it."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from rcxc.errors import UserError
from rcxhost.games.hammer.sim.bodies import BUG, HAMMER, PRESS_SECONDS, Bug, Hammer, Target
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world.body import Body, Pose
from rcxhost.sim.world.floor import BORDER, FOOD_PATCHES, HEIGHT, WIDTH, FieldFloor, Patch
from rcxhost.sim.world.light import ROOM_LUX
from rcxhost.sim.world.world import Kind, World

TARGET_RADIUS = 0.07
_NEAR, _RIGHT, _TOP = TARGET_RADIUS, WIDTH - TARGET_RADIUS, HEIGHT - TARGET_RADIUS
# Clockwise from the top left corner; then the same for the middles of the walls, half sunk into them.
TARGET_PLACES = (
    *((_NEAR, _TOP), (_RIGHT, _TOP), (_RIGHT, _NEAR), (_NEAR, _NEAR)),
    *((WIDTH / 2, HEIGHT), (WIDTH, HEIGHT / 2), (WIDTH / 2, 0.0), (0.0, HEIGHT / 2)),
)
START_CLEARANCE = 0.02
START_SPACING = 0.05


class Arena:
    def __init__(
        self,
        timeline: Timeline,
        seed: int = 0,
        box: VirtualBox | None = None,
        targets: int = 4,
        lux: float = ROOM_LUX,
        patches: Sequence[Patch] = FOOD_PATCHES,
    ) -> None:
        if not 0 <= targets <= len(TARGET_PLACES):
            raise ValueError(f"the field has room for {len(TARGET_PLACES)} targets, not {targets}")
        self.box = box
        self.floor = FieldFloor(patches, lux)
        self.robots: dict[str, Body] = {}
        self.targets = [Target(n, x, y, TARGET_RADIUS) for n, (x, y) in enumerate(TARGET_PLACES[:targets], 1)]
        self._world = World(timeline, seed)
        self.observers = self._world.observers
        self._random = self._world.random("field")
        self._presses = {target.number: 0 for target in self.targets}
        self._world.add_walls(WIDTH, HEIGHT)
        for target in self.targets:
            self._world.add_post(f"target {target.number}", target.x, target.y, target.radius)

    def add_bug(self, name: str, brick: Brick, fresh_batteries: bool = False, bumper: bool = False) -> Bug:
        """With `bumper`, the touch sensor also closes when the bug runs into something."""
        bug = Bug(self._world, name, brick, self._free_start(BUG.radius), self.floor)
        bug.fresh_batteries = fresh_batteries
        bug.bumper = bug.shield if bumper else None
        self.robots[name] = bug
        return bug

    def add_hammer(self, name: str, brick: Brick, missed_counts: float = 0.02) -> Hammer:
        hammer = Hammer(
            self._world, name, brick, self._free_start(HAMMER.radius), missed_counts, self._strike
        )
        self.robots[name] = hammer
        return hammer

    def send_home(self) -> None:
        for robot in self.robots.values():
            robot.place(robot.home)

    def is_lit(self, number: int) -> bool:
        return self.box is not None and self.box.is_on(number)

    def layout(self) -> dict[str, Any]:
        """What never changes, as plain data."""
        return {
            "width": WIDTH,
            "height": HEIGHT,
            "border": BORDER,
            "patches": [patch._asdict() for patch in self.floor.patches],
            "targets": [target._asdict() for target in self.targets],
        }

    def snapshot(self) -> dict[str, Any]:
        return {
            "time": round(self._world.timeline.now(), 3),
            "robots": [robot.snapshot() for robot in self.robots.values()],
            "targets": [
                {"number": number, "lit": self.is_lit(number), "pressed": presses > 0}
                for number, presses in self._presses.items()
            ],
        }

    def _free_start(self, radius: float) -> Pose:
        """One of the roomiest places on plain white, where a robot can take its first floor reading."""
        edge = BORDER + radius + START_CLEARANCE
        places = [
            (x, y)
            for x in _spaced(edge, WIDTH - edge)
            for y in _spaced(edge, HEIGHT - edge)
            if self.floor.patch_at(x, y, radius + START_CLEARANCE) is None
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

    def _strike(self, hammer: Hammer) -> None:
        self._world.announce(Kind.STRIKE, hammer.name)
        for robot in self.robots.values():
            if isinstance(robot, Bug) and hammer.would_hit(robot):
                robot.hit_shield(by=hammer.name)
        for target in self.targets:
            if hammer.would_hit(target):
                self._press(target.number, 1)
                release = partial(self._press, target.number, -1)
                self._world.timeline.call_later(self._random.uniform(*PRESS_SECONDS), release)
                self._world.announce(Kind.TARGET, hammer.name, target.number)

    def _press(self, number: int, change: int) -> None:
        self._presses[number] += change
        if self.box is not None:
            self.box.set_pressed(number, self._presses[number] > 0)


def _spaced(low: float, high: float) -> list[float]:
    return [low + step * START_SPACING for step in range(int((high - low) / START_SPACING) + 1)]
