"""All that stands on the table, with no PC yet: the floor, a brick for each robot, and towers."""

from abc import ABC, abstractmethod
from functools import partial
from random import Random

from rcxc.errors import UserError
from rcxhost.platforms import PLATFORMS
from rcxhost.roster import GUEST, Robot, Roster
from rcxhost.sim.air import Air
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.tower import VirtualTower
from rcxhost.sim.world import World
from rcxhost.sim.world.floor import Floor

TOWER_HEIGHT = 1.0
LONGEST_UPTIME = 300.0  # Bricks are switched on one by one, so their clocks do not tick together.


class SimulatedTable(ABC):
    def __init__(self, roster: Roster, arena: World, towers: int = 1) -> None:
        self.timeline: Timeline = arena.timeline
        self.air = Air(self.timeline)
        self.arena = arena
        self.towers = [
            VirtualTower(self.air, f"virtual tower {n + 1}", partial(_tower_place, arena.floor, n, towers))
            for n in range(towers)
        ]
        self.bricks: dict[str, Brick] = {}
        chance = self.timeline.random("table")
        for robot in roster.robots:
            if robot.role not in (*roster.roles, GUEST):
                message = f"{robot.name} is a {robot.role}, with no place in this game"
                raise UserError(message, "choose its own game with --mode")
            firmware, uptime = PLATFORMS[robot.target].firmware, chance.uniform(0, LONGEST_UPTIME)
            self.bricks[robot.name] = brick = Brick(self.air, robot.name, firmware, uptime=uptime)
            self._give_body(robot, brick, chance)

    def start(self, name: str) -> None:
        """On, and Run."""
        brick = self.bricks[name]
        if not (brick.is_on and brick.is_running):
            brick.switch_on()
            brick.press_run()

    @abstractmethod
    def _give_body(self, robot: Robot, brick: Brick, chance: Random) -> None: ...


def _tower_place(floor: Floor, index: int, count: int) -> tuple[float, float, float]:
    return floor.width * (index + 0.5) / count, floor.height / 2, TOWER_HEIGHT
