"""A body that fits a program's devices, and whatever its world says of it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rcxc.ir.primitives import Device
from rcxhost.sim.brick.devices.inputs import SensorType
from rcxhost.sim.world.plan import (
    S1,
    S2,
    S3,
    A,
    B,
    BodyPlan,
    BumperMount,
    C,
    Chassis,
    EncoderMount,
    EyeMount,
    Mount,
)

_BUGS_SENSORS = (
    EyeMount("left eye", S1, 0.07, 0.04),
    BumperMount(S2),
    EyeMount("right eye", S3, 0.07, -0.04),
)
BUG = Chassis("bug", radius=0.085, track=0.14, top_speed=0.25, mass=0.8, sensors=_BUGS_SENSORS)
BUGS_PORTS = {(S1, SensorType.LIGHT), (S2, SensorType.TOUCH), (S3, SensorType.LIGHT)}
BUGS_GEARING = 5.0

EYES_INSET = 0.015  # From the rim.
EYES_ASIDE = 0.04
EYES_SPLAY = math.radians(25)
# Each one's middle and arc, in degrees, from the left. Neighbours overlap, so a square hit closes both.
BUMPERS = {1: ((0, 180),), 2: ((40, 100), (-40, 100)), 3: ((57, 66), (0, 60), (-57, 66))}
STRENGTHS = (0.3, 3.0)  # Beyond these a wheel would not start, or would overshoot within a step.


def fit(devices: Sequence[Device], plan: BodyPlan) -> Chassis:
    """A program that declares no devices, such as a bare image, gets the bug's body."""
    declared: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for kind, numbers in devices:
        declared[kind].append(numbers)
    chassis = replace(BUG, reversed_motors=frozenset(_motor(m) for m, turned in declared["motor"] if turned))
    for left, right in declared["drive base"][:1]:
        chassis = replace(chassis, wheel_motors=(_motor(left), _motor(right)))
    for diameter, track in declared["wheels"][:1]:
        if min(diameter, track) > 0:
            chassis = replace(chassis, wheel_diameter=diameter / 1000, track=track / 1000)
    chassis = replace(chassis, **plan.settings)
    if "radius" not in plan.settings:
        chassis = replace(chassis, radius=max(BUG.radius, chassis.track / 2))
    if plan.gearing or "wheel_diameter" in plan.settings or "mass" in plan.settings:
        chassis = _geared(chassis, plan.gearing, "wheel_diameter" in plan.settings)

    ports = {(int(port), int(kind)) for port, kind in declared["sensor"]}
    is_bug = ports <= BUGS_PORTS and not plan.looks_ahead and not plan.settings.keys() & {"sensors", "radius"}
    if not is_bug:
        eyes, bumpers, encoders = (
            sorted(port for port, kind in ports if kind == wanted)
            for wanted in (SensorType.LIGHT, SensorType.TOUCH, SensorType.ROTATION)
        )
        sensors: tuple[Mount, ...] = (
            *_eyes(eyes if devices else [S1, S3], chassis.radius, plan.looks_ahead),
            *_bumpers(bumpers if devices else [S2]),
            *_encoders(encoders, chassis, declared),
        )
        chassis = replace(chassis, kind="rover", sensors=plan.settings.get("sensors", sensors))
    # Unlike a game's robots, these can be pushed sideways as easily as their wheels spin.
    return replace(chassis, sideways_grip=chassis.grip)


def _motor(mask: float) -> int:
    return int(mask).bit_length() - 1


def _geared(chassis: Chassis, gearing: float | None, has_own_wheels: bool) -> Chassis:
    """The bug's motors through other gears and wheels, under another weight."""
    size = chassis.wheel_diameter / BUG.wheel_diameter if gearing or has_own_wheels else 1.0
    leverage = (gearing or BUGS_GEARING) / BUGS_GEARING / size
    # The unit of force grows with the mass and the top speed. Grip follows the mass, and a motor neither.
    strength = min(max(leverage**2 * BUG.mass / chassis.mass, STRENGTHS[0]), STRENGTHS[1])
    return replace(chassis, top_speed=BUG.top_speed / leverage, strength=strength, grip=BUG.grip * leverage)


def _eyes(ports: Sequence[int], radius: float, look_ahead: bool) -> Iterator[EyeMount]:
    for place, port in enumerate(ports):
        side = 1 - 2 * place / (len(ports) - 1) if len(ports) > 1 else 0.0
        facing = side * EYES_SPLAY if look_ahead else None
        yield EyeMount(
            f"eye {port}", port, radius - EYES_INSET, side * EYES_ASIDE / (2 if look_ahead else 1), facing
        )


def _bumpers(ports: Sequence[int]) -> Iterator[BumperMount]:
    for port, (facing, arc) in zip(ports, BUMPERS.get(len(ports), ()), strict=True):
        yield BumperMount(port, math.radians(facing), math.radians(arc))


def _encoders(
    ports: Sequence[int], chassis: Chassis, declared: dict[str, list[tuple[float, ...]]]
) -> list[EncoderMount]:
    """Each is on the motor that it was given to. The rest go on the wheels in use, then the third motor."""
    given = [EncoderMount(int(port), _motor(mask), gearing) for port, mask, gearing in declared["encoder"]]
    used = {_motor(mask) for mask, _ in declared["motor"]}
    motors = sorted(dict.fromkeys((*chassis.wheel_motors, A, B, C)), key=lambda motor: motor not in used)
    free_motors = [motor for motor in motors if all(motor != each.motor for each in given)]
    free_ports = [port for port in ports if all(port != each.port for each in given)]
    return given + [EncoderMount(*pair) for pair in zip(free_ports, free_motors, strict=False)]


def hooded_eyes(left: int, right: int, ahead: float) -> tuple[EyeMount, EyeMount]:
    """A pair on these ports that can tell which way a lamp is, in a lit room."""
    return (
        EyeMount("left eye", left, ahead, EYES_ASIDE / 2, EYES_SPLAY, is_hooded=True),
        EyeMount("right eye", right, ahead, -EYES_ASIDE / 2, -EYES_SPLAY, is_hooded=True),
    )
