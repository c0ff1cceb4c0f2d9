"""The hammer game's table: its field, its bodies and the control box."""

import math
from collections.abc import Sequence
from random import Random

from rcxc.errors import UserError
from rcxc.kodu import is_kodu
from rcxhost.games.hammer.roster import HammerRoster, Role
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.games.hammer.sim.bodies import HUNTER, SHIELDED_BUG, Bug
from rcxhost.roster import Robot
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.match.table import SimulatedTable
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Plan, Pose, bundled_world
from rcxhost.sim.world.fitting import BUG

_OFF_WALL = 0.09


class HammerTable(SimulatedTable):
    arena: Arena

    def __init__(
        self, roster: HammerRoster, seed: int = 0, towers: int = 1, world: Plan | None = None
    ) -> None:
        timeline = Timeline(seed)
        self.box = VirtualBox(timeline)
        self._has_hunters = any(robot.role == Role.HUNTER for robot in roster.robots)
        has_kodu = any(is_kodu(robot.program) for robot in roster.robots)
        plan = world or bundled_world("kodu" if has_kodu else "field")
        super().__init__(roster, Arena(timeline, seed, self.box, roster.game.targets, plan), towers)

    def bug(self, name: str) -> Bug:
        body = self.arena.robots[name]
        if not isinstance(body, Bug):
            raise UserError(f"{name} has no shield", "choose a bug")
        return body

    def park(self, names: Sequence[str]) -> None:
        """Put robots by the walls, out of the way to any target."""
        width, height, shares = self.arena.floor.width, self.arena.floor.height, (0.33, 0.67)
        places = [Pose(width * share, y, 0.0) for y in (_OFF_WALL, height - _OFF_WALL) for share in shares]
        places += [
            Pose(x, height * share, math.pi / 2) for x in (_OFF_WALL, width - _OFF_WALL) for share in shares
        ]
        for name, place in zip(names, places, strict=False):
            self.arena.robots[name].place(place)

    def _give_body(self, robot: Robot, brick: Brick, chance: Random) -> None:
        if robot.role == Role.HAMMER:
            self.arena.add_hammer(robot.name, brick, has_lamp=self._has_hunters)
        else:
            chassis = HUNTER if robot.role == Role.HUNTER else BUG if is_kodu(robot.program) else SHIELDED_BUG
            self.arena.add_bug(robot.name, brick, chance.random() < 1 / 3, chassis)
