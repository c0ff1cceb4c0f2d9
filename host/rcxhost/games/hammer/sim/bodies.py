"""The bug and the hammer, as chapter 8 of the thesis builds them, and the targets."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from typing import Any, NamedTuple

from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.world.body import Body
from rcxhost.sim.world.fitting import BUG, hooded_eyes
from rcxhost.sim.world.physics import STEP
from rcxhost.sim.world.plan import S1, S2, S3, B, BumperMount, Chassis
from rcxhost.sim.world.shapes import Pose
from rcxhost.sim.world.wheels import motor_duty
from rcxhost.sim.world.world import World

HAMMER = Chassis("hammer", radius=0.12, track=0.24, top_speed=0.35, mass=1.4, sensors=(BumperMount(S2),))
# Only a blow closes this one's touch sensor.
SHIELDED_BUG = replace(BUG, sensors=(BUG.sensors[0], BumperMount(S2, arc=0.0), BUG.sensors[2]))
HUNTER = replace(SHIELDED_BUG, sensors=(*hooded_eyes(S1, S3, 0.07), BumperMount(S2, arc=0.0)))
HAMMERS_LAMP = 40.0  # Lux at a metre. It carries one if there are hunters.
REACH, HEAD_RADIUS = 0.22, 0.04
DOWN_SECONDS, UP_SECONDS = 0.15, 0.25
SWING_COUNTS = 5
PRESS_SECONDS = (0.12, 0.2)


class Deed(StrEnum):
    DARK = "dark"  # The centre of the "left" or "right" sensor has crossed onto black.
    STRIKE = "strike"  # A hammer's head has come down, on something or not.
    SHIELD = "shield"  # A bug's shield has closed; the detail names the hammer.
    TARGET = "target"  # A hammer has hit the target whose number is the detail.


class Target(NamedTuple):
    number: int  # Also its input and its output on the box.
    x: float
    y: float
    radius: float


class Bug(Body):
    def __init__(self, world: World, name: str, brick: Brick, chassis: Chassis) -> None:
        super().__init__(world, name, brick, chassis)
        [self.shield] = self.switches
        self._depths: dict[str, float] = {}
        self._stuck_shield = False

    @property
    def on_black(self) -> tuple[bool, bool]:
        """Of the eyes that look down."""
        left, right = (
            eye.mount.facing is None and self.world.floor.depth_in_border(*eye.position) > 0
            for eye in self.eyes
        )
        return left, right

    @property
    def shield_closed(self) -> bool:
        return self.shield.closed

    @property
    def stuck_shield(self) -> bool:
        return self._stuck_shield

    @stuck_shield.setter
    def stuck_shield(self, stuck: bool) -> None:
        if stuck and not self._stuck_shield:
            self._close_shield("")
        elif self._stuck_shield and not stuck:
            self.shield.release(0.0)
        self._stuck_shield = stuck

    def hit_shield(self, by: str = "") -> None:
        self._close_shield(by)
        self.shield.release(self._random.uniform(*PRESS_SECONDS))

    def place(self, pose: Pose) -> None:
        super().place(pose)
        self._depths = {}

    def settle(self, now: float) -> bool:
        is_busy = super().settle(now)
        if self.world.floor.depth_in_border(self._pose.x, self._pose.y) < -2 * BUG.radius:
            self._depths.clear()
            return is_busy
        for side, eye in zip(("left", "right"), self.eyes, strict=True):
            depth = self.world.floor.depth_in_border(*eye.position)
            before, self._depths[side] = self._depths.get(side, depth), depth
            if before <= 0 < depth and eye.mount.facing is None:
                self.world.announce(Deed.DARK, self.name, side, ago=STEP * depth / (depth - before))
        return is_busy

    def _close_shield(self, by: str) -> None:
        was_closed = self.shield.closed
        self.shield.hold()
        if not was_closed:
            self.world.announce(Deed.SHIELD, self.name, by)


class Hammer(Body):
    def __init__(
        self, world: World, name: str, brick: Brick, chassis: Chassis, on_strike: Callable[["Hammer"], None]
    ) -> None:
        super().__init__(world, name, brick, chassis)
        self.missed_counts = 0.02  # The share of steps that the rotation sensor does not see.
        self.arm = 0.0  # From 0, up, to 1, down.
        self._on_strike = on_strike
        self._is_cocked = True
        self._counted = 0
        brick.sensors[S1].set_rotation(0)

    @property
    def head(self) -> tuple[float, float]:
        """Where the head would land."""
        return self.pose.offset(REACH)

    def would_hit(self, thing: Body | Target) -> bool:
        if isinstance(thing, Target):
            centre, radius = (thing.x, thing.y), thing.radius
        elif thing.lifted:
            return False
        else:
            centre, radius = thing.pose[:2], thing.chassis.radius
        return not self.lifted and math.dist(self.head, centre) < radius + HEAD_RADIUS

    def snapshot(self) -> dict[str, Any]:
        return super().snapshot() | {"arm": round(self.arm, 2), "reach": REACH, "head_radius": HEAD_RADIUS}

    def settle(self, now: float) -> bool:
        is_busy = super().settle(now)
        duty = motor_duty(self.brick.motors[B])
        arm = max(0.0, min(1.0, self.arm + duty * STEP / (DOWN_SECONDS if duty > 0 else UP_SECONDS)))
        if arm == self.arm:
            return is_busy
        steps = round(arm * SWING_COUNTS) - round(self.arm * SWING_COUNTS)
        self.arm = arm
        if steps and self._random.random() >= self.missed_counts:
            self._counted += steps
            self.brick.sensors[S1].set_rotation(self._counted)
        if arm <= 0.5:
            self._is_cocked = True
        elif arm == 1 and self._is_cocked:
            self._is_cocked = False
            self._on_strike(self)
        return True
