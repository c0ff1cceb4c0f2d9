"""Worlds and bodies as data."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from rcxhost.sim.world.floor import Floor
from rcxhost.sim.world.light import Lighting
from rcxhost.sim.world.shapes import Disc, Polygon, Pose, Shape

S1, S2, S3 = range(3)
A, B, C = range(3)
RAW_CLOSED = 60


class EyeMount(NamedTuple):
    name: str
    port: int
    ahead: float  # From the middle of the axle.
    left: float
    facing: float | None = None  # Anticlockwise from straight ahead. Without it, the sensor looks down.
    is_hooded: bool = False  # A tube keeps most of the room's light from a sensor that looks level.


class BumperMount(NamedTuple):
    """A touch sensor that closes when something touches an arc of the body's rim."""

    port: int
    facing: float = 0.0  # The arc's middle.
    arc: float = math.tau
    raw: int = RAW_CLOSED  # Resistors of different sizes tell apart the bumpers on one port.


class EncoderMount(NamedTuple):
    """A rotation sensor on what a motor drives."""

    port: int
    motor: int
    gearing: float = 1.0  # Its turns for each turn of the wheel or shaft.


Mount = EyeMount | BumperMount | EncoderMount


@dataclass(frozen=True)
class Chassis:
    kind: str  # How the page draws it.
    radius: float
    track: float  # From wheel to wheel.
    top_speed: float
    mass: float
    sensors: tuple[Mount, ...] = ()
    wheel_diameter: float = 0.0816
    wheel_motors: tuple[int, int] = (A, C)  # Left and right.
    reversed_motors: frozenset[int] = frozenset()  # Those that are mounted the other way round.
    # Forces, in the units of `wheels.py`.
    strength: float = 1.0
    grip: float = 1.15
    sideways_grip: float = 3.0
    lamp: float = 0.0  # The brightness of one that it carries, in lux at a metre.
    lamp_motor: int | None = None  # The output that lights it. Without one it is always lit.


@dataclass(frozen=True)
class BodyPlan:
    """What a world says of a body. The rest follows from the program's devices."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # Fields of a `Chassis`.
    gearing: float | None = None  # A motor's turns for each turn of its wheel.
    looks_ahead: bool = False


class Obstacle(NamedTuple):
    name: str
    shape: Shape
    colour: str


class ThingPlan(NamedTuple):
    """Something that can be pushed. A lamp is a heavy one that shines."""

    name: str
    shape: Disc | Polygon  # Around the origin.
    start: Pose
    mass: float
    colour: str
    brightness: float = 0.0  # Lux at a metre.


class RobotPlan(NamedTuple):
    name: str
    program: Path
    start: Pose | None
    body: BodyPlan


@dataclass(frozen=True)
class Plan:
    floor: Floor
    name: str = ""
    lighting: Lighting = field(default_factory=Lighting)
    has_fence: bool = True
    obstacles: tuple[Obstacle, ...] = ()  # Walls too.
    things: tuple[ThingPlan, ...] = ()
    start: Pose | None = None  # Of the user's robot.
    body: BodyPlan = field(default_factory=BodyPlan)
    robots: tuple[RobotPlan, ...] = ()  # The others.
    starts: tuple[Pose, ...] = ()  # For the robots of a game, in the roster's order.
    files: tuple[Path, ...] = ()  # Those that it was read from.
