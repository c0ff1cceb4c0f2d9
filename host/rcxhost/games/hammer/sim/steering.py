"""A player's eye: where each move would take a robot, and which of them is best."""

import math
from collections.abc import Sequence

from rcx.codes import Move
from rcxhost.games.hammer.sim.bodies import HEAD_RADIUS, REACH
from rcxhost.games.hammer.sim.meters import wheel_ways
from rcxhost.sim.world import Body, Pose
from rcxhost.sim.world.shapes import Disc

FORESIGHT = 0.3  # Seconds; a little more than a key is held at least.
CLEARANCE = 0.05
CRASH_COST = 25.0  # Seconds of detour that a metre inside the clearance is worth.
TURN_WEIGHT = 1.3
AIM_MARGIN = 0.025


def after(body: Body, pose: Pose, move: int, seconds: float) -> Pose:
    left, right = wheel_ways(move)
    distance = (left + right) / 2 * body.chassis.top_speed * seconds
    turn = (right - left) * body.chassis.top_speed / body.chassis.track * seconds
    middle = pose.heading + turn / 2
    return Pose(
        pose.x + distance * math.cos(middle), pose.y + distance * math.sin(middle), pose.heading + turn
    )


def rank_moves(body: Body, pose: Pose, goal: Disc, standoff: float, obstacles: Sequence[Disc]) -> list[Move]:
    """All moves, the one first that leaves least to do until the robot faces `goal` from `standoff` away."""
    chassis = body.chassis
    turn_speed = 2 * chassis.top_speed / chassis.track
    near = [o for o in obstacles if math.dist(pose[:2], o[:2]) < o.radius + chassis.radius + 0.2]
    if (detour := _detour(body, pose, goal, obstacles)) is not None:
        goal, standoff = detour, 0.0

    def cost(move: Move) -> float:
        x, y, heading = after(body, pose, move, FORESIGHT)
        bearing = math.remainder(math.atan2(goal.y - y, goal.x - x) - heading, math.tau)
        to_go = abs(math.hypot(goal.x - x, goal.y - y) - standoff)
        gaps = [*_wall_gaps(body, x, y), *(math.hypot(o.x - x, o.y - y) - o.radius for o in near)]
        crowding = sum(max(0.0, chassis.radius + CLEARANCE - gap) for gap in gaps)
        return to_go / chassis.top_speed + TURN_WEIGHT * abs(bearing) / turn_speed + CRASH_COST * crowding

    return sorted(Move, key=cost)


def is_in_reach(pose: Pose, thing: Disc) -> bool:
    """Whether a hammer's blow from here would land well on the thing."""
    return math.dist(pose.offset(REACH), thing[:2]) < thing.radius + HEAD_RADIUS - AIM_MARGIN


def lining_up(body: Body, pose: Pose, thing: Disc, held: Move) -> Move | None:
    """A move that brings the thing within reach, if it is let go at the right moment."""
    if math.dist(pose[:2], thing[:2]) > 2 * REACH:
        return None
    tries = [(held, seconds) for seconds in (0.06, 0.12, 0.2)]
    tries += [(move, seconds) for seconds in (FORESIGHT, 0.4, 0.5, 0.6) for move in Move]
    for move, seconds in tries:
        x, y, _ = there = after(body, pose, move, seconds)
        gaps = (*_wall_gaps(body, x, y), math.dist((x, y), thing[:2]) - thing.radius)
        if min(gaps) > body.chassis.radius + CLEARANCE / 3 and is_in_reach(there, thing):
            return move
    return None


def _wall_gaps(body: Body, x: float, y: float) -> list[float]:
    floor, walls = body.world.floor, body.world.plan.obstacles
    return [x, y, floor.width - x, floor.height - y, *(-wall.shape.depth(x, y) for wall in walls)]


def _detour(body: Body, pose: Pose, goal: Disc, obstacles: Sequence[Disc]) -> Disc | None:
    """A place to head for, past the side of the first thing that is in the way."""
    length = math.dist(pose[:2], goal[:2])
    direction = math.atan2(goal.y - pose.y, goal.x - pose.x)
    edge = body.chassis.radius + CLEARANCE
    for obstacle in sorted(obstacles, key=lambda o: math.dist(pose[:2], o[:2])):
        distance = math.dist(pose[:2], obstacle[:2])
        bearing = math.atan2(obstacle.y - pose.y, obstacle.x - pose.x)
        off_course = math.remainder(bearing - direction, math.tau)
        berth = obstacle.radius + edge + CLEARANCE / 2
        width = math.asin(berth / distance) if distance > berth else math.pi / 2
        if obstacle == goal or distance > length - goal.radius or abs(off_course) > width:
            continue
        for side in (-1, 1) if off_course > 0 else (1, -1):
            way = Pose(pose.x, pose.y, bearing + side * width)
            x, y = way.offset(math.sqrt(max(distance**2 - berth**2, berth**2 / 4)))
            if min(_wall_gaps(body, x, y)) > edge:
                return Disc(*way.offset(distance + berth), 0.0)
    return None
