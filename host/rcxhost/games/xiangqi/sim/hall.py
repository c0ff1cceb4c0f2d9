"""Virtual pieces on the lined floor, under one tower. All that it says of them it reads from their bodies."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import pymunk

from rcx.boardcodes import COLUMNS, Heading
from rcxc.artifact import Artifact
from rcxc.build import build_all
from rcxc.errors import UserError
from rcxhost.games.xiangqi.grid import MARGIN, SPACING, Stance, column_and_row, crossing_name
from rcxhost.games.xiangqi.planner import Goal
from rcxhost.games.xiangqi.roster import ROLE
from rcxhost.games.xiangqi.sim.floor import FLOOR, pose_of
from rcxhost.link.towers import Tower
from rcxhost.roster import Roster
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.world import Body, Chassis, Happening, Kind, Plan, World
from rcxhost.sim.world.light import ROOM_LUX, Lighting
from rcxhost.sim.world.plan import S1, S2, S3, BumperMount, EyeMount
from rcxhost.sim.world.shapes import Disc

_SENSORS = (EyeMount("eye 0", S1, 0.055, 0.028), BumperMount(S2), EyeMount("eye 2", S3, 0.055, -0.028))
PIECE = Chassis("piece", radius=0.085, track=0.14, top_speed=0.16, mass=0.8, sensors=_SENSORS)
TOWER_POSITION = (FLOOR.width / 2, FLOOR.height / 2, 2.0)
OBSTACLE = "obstacle"
OBSTACLE_RADIUS = 0.05

# How exactly a person sets a robot down, and how far off a robot may be and still count as on its crossing.
HAND_METRES, HAND_RADIANS = 0.005, math.radians(3)
ON_CROSSING_METRES, FACING_RADIANS = 0.04, math.radians(30)


def build_pieces(roster: Roster, numbers: Collection[int]) -> dict[int, Artifact]:
    requests = {
        robot.number: request
        for robot, request in zip(roster.robots, roster.requests(), strict=True)
        if robot.role == ROLE and robot.number in numbers
    }
    return dict(zip(requests, build_all(list(requests.values())), strict=True))


class Hall:
    def __init__(
        self,
        images: Mapping[int, Artifact],
        stances: Mapping[int, Stance],
        seed: int = 0,
        loss: float = 0.0,
        lux: float = ROOM_LUX,
        trace: bool = False,
    ) -> None:
        self.timeline = Timeline(seed)
        self.air = Air(self.timeline, loss=loss)
        self.wire = VirtualTower(self.air, position=lambda: TOWER_POSITION)
        self.tower = Tower(self.wire, self.timeline, name="the virtual tower", trace=trace)
        self.bodies: dict[int, Body] = {}
        self.collisions = 0  # Times that two robots have touched.
        self.world = World(self.timeline, Plan(FLOOR, lighting=Lighting.of_room(lux), has_fence=False), seed)
        self.world.observers.append(self._count_collision)
        self._obstacles: dict[int, pymunk.Shape] = {}
        self._hand = self.world.random("hand")
        for number, stance in stances.items():
            self._add_piece(number, images[number], stance)

    @property
    def fault(self) -> UserError | None:
        """Why a robot's program has stopped, if one has."""
        return next((body.brick.fault for body in self.bodies.values() if body.brick.fault), None)

    def hold_over(self, number: int, stance: Stance) -> None:
        """Lift a robot and carry it to a crossing, if there is room to put it down."""
        where = crossing_name(stance.crossing)
        if stance.crossing in self._obstacles:
            raise UserError(f"an obstacle stands on {where}", "take it away, or choose another crossing")
        for other in self._robots_near(stance.crossing, PIECE.radius + 2 * HAND_METRES):
            if other != number:
                raise UserError(f"robot {other} is too near {where}; move it first")
        self.bodies[number].place(pose_of(stance))
        self.bodies[number].lift()

    def put_down(self, number: int, stance: Stance) -> None:
        x, y, heading = pose = pose_of(stance)
        dx, dy, turn = (self._hand.uniform(-most, most) for most in (HAND_METRES, HAND_METRES, HAND_RADIANS))
        self.bodies[number].place(pose._replace(x=x + dx, y=y + dy, heading=heading + turn))

    def toggle_obstacle(self, crossing: int) -> None:
        """Put something that the PC knows nothing of on a crossing, or take it away again."""
        obstacles = dict(self._obstacles)
        x, y, _ = pose_of(Stance(crossing, Heading.NORTH))
        if crossing in obstacles:
            self.world.physics.space.remove(obstacles.pop(crossing))
        elif self._robots_near(crossing, OBSTACLE_RADIUS + 2 * HAND_METRES):
            raise UserError(f"a robot stands on {crossing_name(crossing)}")
        else:
            [obstacles[crossing]] = self.world.physics.add_fixed(OBSTACLE, Disc(x, y, OBSTACLE_RADIUS))
        self._obstacles = obstacles  # Replaced, since another thread may be reading it.

    def set_speed(self, speed: float | None) -> None:
        self.timeline.speed = speed

    def picture(self) -> dict[str, Any]:
        """Plain data, in columns, rows and degrees clockwise from north."""
        poses = {number: body.pose for number, body in self.bodies.items()}
        bodies = {
            number: [round(x / SPACING, 3), round(y / SPACING, 3), round(90 - math.degrees(heading)) % 360]
            for number, (x, y, heading) in poses.items()
        }
        return {"bodies": bodies, "obstacles": [column_and_row(crossing) for crossing in self._obstacles]}

    def misplaced(self, goals: Mapping[int, Goal]) -> list[int]:
        """The robots that are not on their crossing, or do not face the way that they should."""
        return [number for number, goal in goals.items() if not self._is_at(self.bodies[number], goal)]

    def _robots_near(self, crossing: int, radius: float) -> list[int]:
        """Those that reach into a circle round the crossing."""
        centre = pose_of(Stance(crossing, Heading.NORTH))[:2]
        reach = PIECE.radius + radius
        return [number for number, body in self.bodies.items() if math.dist(body.pose[:2], centre) < reach]

    def _is_at(self, body: Body, goal: Goal) -> bool:
        if body.lifted:
            return False
        x, y, heading = body.pose
        if goal is None:
            column, row = round(x / SPACING), round(y / SPACING)
            crossing = row * COLUMNS + column
            is_near = math.dist((x, y), (column * SPACING, row * SPACING)) <= ON_CROSSING_METRES
            return is_near and 0 <= column < COLUMNS and crossing in MARGIN
        wanted = pose_of(goal)
        is_near = math.dist((x, y), wanted[:2]) <= ON_CROSSING_METRES
        return is_near and abs(math.remainder(heading - wanted.heading, math.tau)) <= FACING_RADIANS

    def _add_piece(self, number: int, image: Artifact, stance: Stance) -> None:
        name = f"robot {number}"
        brick = Brick(self.air, name)
        self.bodies[number] = Body(self.world, name, brick, PIECE, pose_of(stance))
        self.put_down(number, stance)
        brick.load(image)
        brick.press_run()

    def _count_collision(self, happening: Happening) -> None:
        # Both robots of a pair announce their meeting; count one of the two.
        if happening.kind is Kind.BUMP and happening.detail != OBSTACLE:
            self.collisions += happening.robot < str(happening.detail)
