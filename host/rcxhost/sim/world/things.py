"""Things to push, and lamps."""

import math
from typing import Any

import pymunk

from rcxhost.sim.world.physics import Mover, Physics
from rcxhost.sim.world.plan import ThingPlan
from rcxhost.sim.world.shapes import Disc

SLIDING = 0.4 * 9.81  # The floor's friction, in newtons for each kilogram.
STILL = 0.001  # Metres a second.


class Thing(Mover):
    def __init__(self, physics: Physics, plan: ThingPlan) -> None:
        self.plan = plan
        shape = plan.shape
        self._radius = shape.radius if isinstance(shape, Disc) else math.hypot(*shape.corners[0])
        body = pymunk.Body(plan.mass, plan.mass * self._radius**2 / 2)
        super().__init__(physics, plan.name, body, shape, plan.start)
        # Joints that only resist, and only so much, are how pymunk has friction with the floor.
        floor = physics.space.static_body
        self._friction = pymunk.PivotJoint(floor, body, (0, 0), (0, 0)), pymunk.GearJoint(floor, body, 0, 1)
        for joint, lever in zip(self._friction, (1, self._radius * 2 / 3), strict=True):
            joint.max_bias, joint.max_force = 0, SLIDING * plan.mass * lever
        self.place(plan.start)

    @property
    def radius(self) -> float:
        return self._radius

    @property
    def brightness(self) -> float:
        return self.plan.brightness

    def snapshot(self) -> dict[str, Any]:
        x, y, heading = self.pose
        return {
            "name": self.name,
            "x": round(x, 4),
            "y": round(y, 4),
            "heading": round(heading % math.tau, 3),
        }

    def settle(self, now: float) -> bool:
        if self.lifted:
            return False
        self._take_motion(now)
        if math.hypot(self._vx, self._vy) + abs(self._spin) * self._radius > STILL:
            return True
        self._halt()
        return False

    def _parts(self) -> tuple[Any, ...]:
        return *super()._parts(), *self._friction
