"""All that stands on the table, with no PC yet: the field, a brick for each robot, towers and the box."""

import math
from collections.abc import Sequence
from functools import partial

from rcxc.errors import UserError
from rcxc.kodu import is_kodu
from rcxhost.games.hammer.roster import HammerRoster, Role
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.games.hammer.sim.bodies import Bug
from rcxhost.platforms import PLATFORMS
from rcxhost.roster import GUEST
from rcxhost.sim.air import Air
from rcxhost.sim.box import VirtualBox
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.tower import VirtualTower
from rcxhost.sim.world import Plan, Pose, bundled_world
from rcxhost.sim.world.floor import Floor

_OFF_WALL = 0.09
TOWER_HEIGHT = 1.0
LONGEST_UPTIME = 300.0  # Bricks are switched on one by one, so their clocks do not tick together.


class SimulatedTable:
    def __init__(
        self, roster: HammerRoster, seed: int = 0, towers: int = 1, world: Plan | None = None
    ) -> None:
        self.timeline = Timeline(seed)
        self.air = Air(self.timeline)
        self.box = VirtualBox(self.timeline)
        has_kodu = any(is_kodu(robot.program) for robot in roster.robots)
        plan = world or bundled_world("kodu" if has_kodu else "field")
        self.arena = Arena(self.timeline, seed, self.box, roster.game.targets, plan)
        self.towers = [
            VirtualTower(
                self.air, f"virtual tower {index + 1}", partial(_tower_place, plan.floor, index, towers)
            )
            for index in range(towers)
        ]
        self.bricks: dict[str, Brick] = {}
        chance = self.timeline.random("table")
        for robot in roster.robots:
            if robot.role not in (*roster.roles, GUEST):
                message = f"{robot.name} is a {robot.role}, with no place in this game"
                raise UserError(message, "choose its own game with --mode")
            firmware, uptime = PLATFORMS[robot.target].firmware, chance.uniform(0, LONGEST_UPTIME)
            self.bricks[robot.name] = brick = Brick(self.air, robot.name, firmware, uptime=uptime)
            if robot.role == Role.HAMMER:
                self.arena.add_hammer(robot.name, brick)
            else:
                self.arena.add_bug(
                    robot.name, brick, fresh_batteries=chance.random() < 1 / 3, bumper=is_kodu(robot.program)
                )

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

    def start(self, name: str) -> None:
        """On, and Run."""
        brick = self.bricks[name]
        if not (brick.is_on and brick.is_running):
            brick.switch_on()
            brick.press_run()


def _tower_place(floor: Floor, index: int, count: int) -> tuple[float, float, float]:
    return floor.width * (index + 0.5) / count, floor.height / 2, TOWER_HEIGHT
