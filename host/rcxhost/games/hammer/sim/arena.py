"""The playing field, with its targets and the robots on it."""

from functools import partial
from typing import Any

from rcxhost.games.hammer.sim.bodies import PRESS_SECONDS, Bug, Deed, Hammer, Target
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Plan, World
from rcxhost.sim.world.bundled import FIELD

WIDTH, HEIGHT = FIELD.floor.width, FIELD.floor.height
TARGET_RADIUS = 0.07
_NEAR, _RIGHT, _TOP = TARGET_RADIUS, WIDTH - TARGET_RADIUS, HEIGHT - TARGET_RADIUS
# Clockwise from the top left corner; then the same for the middles of the walls, half sunk into them.
TARGET_PLACES = (
    *((_NEAR, _TOP), (_RIGHT, _TOP), (_RIGHT, _NEAR), (_NEAR, _NEAR)),
    *((WIDTH / 2, HEIGHT), (WIDTH, HEIGHT / 2), (WIDTH / 2, 0.0), (0.0, HEIGHT / 2)),
)


class Arena(World):
    def __init__(
        self,
        timeline: Timeline,
        seed: int = 0,
        box: VirtualBox | None = None,
        targets: int = 4,
        plan: Plan = FIELD,
    ) -> None:
        if not 0 <= targets <= len(TARGET_PLACES):
            raise ValueError(f"the field has room for {len(TARGET_PLACES)} targets, not {targets}")
        super().__init__(timeline, plan, seed)
        self.box = box
        self.targets = [Target(n, x, y, TARGET_RADIUS) for n, (x, y) in enumerate(TARGET_PLACES[:targets], 1)]
        self._presses = {target.number: 0 for target in self.targets}
        for target in self.targets:
            self.add_post(f"target {target.number}", target.x, target.y, target.radius)

    def add_bug(self, name: str, brick: Brick, fresh_batteries: bool = False, bumper: bool = False) -> Bug:
        """With `bumper`, the touch sensor also closes when the bug runs into something."""
        bug = Bug(self, name, brick, bumper)
        bug.fresh_batteries = fresh_batteries
        return bug

    def add_hammer(self, name: str, brick: Brick) -> Hammer:
        return Hammer(self, name, brick, self._strike)

    def send_home(self) -> None:
        for robot in self.robots.values():
            robot.place(robot.home)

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
