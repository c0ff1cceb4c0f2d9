"""The playing field, with its targets and the robots on it."""

from dataclasses import replace
from functools import partial
from typing import Any

from rcxhost.games.hammer.sim.bodies import (
    HAMMER,
    HAMMERS_LAMP,
    PRESS_SECONDS,
    SHIELDED_BUG,
    Bug,
    Deed,
    Hammer,
    Target,
)
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Chassis, Plan, World, bundled_world
from rcxhost.sim.world.floor import Mark
from rcxhost.sim.world.shapes import Disc, grown

TARGET_RADIUS = 0.07
TAPE = 0.08  # Bugs have no bumpers, so a builder lays black tape along every wall.


def _taped(plan: Plan) -> Plan:
    floor = plan.floor
    tape = (Mark("tape", grown(obstacle.shape, TAPE)) for obstacle in plan.obstacles)
    floor = replace(floor, border=max(floor.border, TAPE), marks=(*floor.marks, *tape))
    return replace(plan, floor=floor, has_fence=True)


def _target_places(width: float, height: float) -> list[tuple[float, float]]:
    """Clockwise from the top left corner; then the same for the middles of the walls, half sunk into them."""
    near, right, top = TARGET_RADIUS, width - TARGET_RADIUS, height - TARGET_RADIUS
    corners = [(near, top), (right, top), (right, near), (near, near)]
    return [*corners, (width / 2, height), (width, height / 2), (width / 2, 0.0), (0.0, height / 2)]


class Arena(World):
    def __init__(
        self,
        timeline: Timeline,
        seed: int = 0,
        box: VirtualBox | None = None,
        targets: int = 4,
        plan: Plan | None = None,
    ) -> None:
        super().__init__(timeline, _taped(plan or bundled_world("field")), seed)
        places = _target_places(self.floor.width, self.floor.height)
        if not 0 <= targets <= len(places):
            raise ValueError(f"the field has room for {len(places)} targets, not {targets}")
        self.box = box
        self.targets = [Target(n, x, y, TARGET_RADIUS) for n, (x, y) in enumerate(places[:targets], 1)]
        self._presses = {target.number: 0 for target in self.targets}
        for target in self.targets:
            self.physics.add_fixed(f"target {target.number}", Disc(*target[1:]))

    def add_bug(
        self, name: str, brick: Brick, fresh_batteries: bool = False, chassis: Chassis = SHIELDED_BUG
    ) -> Bug:
        bug = Bug(self, name, brick, chassis)
        bug.fresh_batteries = fresh_batteries
        return bug

    def add_hammer(self, name: str, brick: Brick, has_lamp: bool = False) -> Hammer:
        return Hammer(self, name, brick, replace(HAMMER, lamp=HAMMERS_LAMP * has_lamp), self._strike)

    def is_lit(self, number: int) -> bool:
        return self.box is not None and self.box.is_on(number)

    def layout(self) -> dict[str, Any]:
        return super().layout() | {"targets": [target._asdict() for target in self.targets]}

    def snapshot(self) -> dict[str, Any]:
        targets = [
            {"number": number, "lit": self.is_lit(number), "pressed": presses > 0}
            for number, presses in self._presses.items()
        ]
        return super().snapshot() | {"targets": targets}

    def _strike(self, hammer: Hammer) -> None:
        self.announce(Deed.STRIKE, hammer.name)
        for robot in self.robots.values():
            if isinstance(robot, Bug) and hammer.would_hit(robot):
                robot.hit_shield(by=hammer.name)
        for target in self.targets:
            if hammer.would_hit(target):
                self._press(target.number, 1)
                release = partial(self._press, target.number, -1)
                self.timeline.call_later(self._random.uniform(*PRESS_SECONDS), release)
                self.announce(Deed.TARGET, hammer.name, target.number)

    def _press(self, number: int, change: int) -> None:
        self._presses[number] += change
        if self.box is not None:
            self.box.set_pressed(number, self._presses[number] > 0)
