"""A stock car: two light sensors that look ahead, a lamp, and three bumpers on one port."""

import math
from collections.abc import Sequence

from rcxhost.sim.world import Chassis
from rcxhost.sim.world.fitting import hooded_eyes
from rcxhost.sim.world.plan import S1, S2, S3, B, BumperMount, Mount

ARCS = ((42, 86), (-42, 86), (180, 192))  # Each bumper's middle and width, in degrees.
LAMP = 30.0  # Lux at a metre.


def car_with(raws: Sequence[int | float | str]) -> Chassis:
    """`raws` are what the port reads with each bumper pressed alone."""
    bumpers = (
        BumperMount(S2, math.radians(facing), math.radians(arc), int(raw))
        for (facing, arc), raw in zip(ARCS, raws, strict=True)
    )
    sensors: tuple[Mount, ...] = (*hooded_eyes(S1, S3, 0.085), *bumpers)
    return Chassis("rover", 0.1, 0.16, 0.35, 1.0, sensors, sideways_grip=1.15, lamp=LAMP, lamp_motor=B)
