"""Worlds and bodies as data."""

from dataclasses import dataclass
from typing import NamedTuple

from rcxhost.sim.world.floor import Floor

S1, S2, S3 = range(3)
A, B, C = range(3)


class EyeMount(NamedTuple):
    name: str
    port: int
    ahead: float  # From the middle of the axle.
    left: float


@dataclass(frozen=True)
class Chassis:
    kind: str
    radius: float
    track: float  # From wheel to wheel.
    top_speed: float
    mass: float
    eyes: tuple[EyeMount, ...] = ()
    bumper: int | None = None  # The port of a touch sensor that any contact closes.


@dataclass(frozen=True)
class Plan:
    floor: Floor
    has_walls: bool = True
