"""The building page's drawings and sizes, from the simulator's bodies."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from rcx.carcodes import Bumper
from rcxhost.games.hammer.sim import bodies
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.games.stockcar.rules import Settings, raw_of
from rcxhost.games.stockcar.sim.body import car_with
from rcxhost.games.xiangqi.sim.hall import PIECE
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world.fitting import BUG, BUGS_GEARING
from rcxhost.sim.world.plan import BumperMount, Chassis, EyeMount
from rcxhost.sim.world.shapes import Disc
from tools.manual.sheet import FAINT, Point, Sheet

MM = 1000
BRICK = (64, 96)
TYRE_WIDTH = 15
GEARINGS = (3, 5)
YELLOW, BLUE, RED, GREY = "#f6d32d", "#3584e4", "#e01b24", "#f2f2f2"


class Robot(NamedTuple):
    chassis: Chassis
    output_b: str = ""
    has_hammer: bool = False


ROBOTS = {
    "bug": Robot(bodies.SHIELDED_BUG, "B: mouth and lamps"),
    "hunter": Robot(bodies.HUNTER, "B: mouth"),
    "hammer": Robot(bodies.HAMMER, has_hammer=True),
    "car": Robot(car_with([raw_of(bumper, Settings()) for bumper in Bumper]), "B: lamp"),
    "piece": Robot(PIECE),
}


def drawings() -> Iterator[tuple[str, str]]:
    yield from ((name, _robot(name, robot).svg()) for name, robot in ROBOTS.items())
    yield "field", _field().svg()


def sizes() -> str:
    """A table. Any wheel will do whose gearing gives the body's speed, from the bug's motors."""
    header = ["Robot", "Across", "Track", "Weight", "Top speed", *(f"Wheel at {n}:1" for n in GEARINGS)]
    rows = [header, ["---"] * len(header)]
    for name, (body, *_) in ROBOTS.items():
        wheel = BUG.wheel_diameter * body.top_speed / BUG.top_speed / BUGS_GEARING
        lengths = [f"{length * MM:.0f} mm" for length in (2 * body.radius, body.track)]
        wheels = [f"{wheel * gearing * MM:.0f} mm" for gearing in GEARINGS]
        rows.append([name, *lengths, f"{body.mass:g} kg", f"{body.top_speed * 100:.0f} cm/s", *wheels])
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _robot(name: str, robot: Robot) -> Sheet:
    """From above, facing up the page. The origin is the middle of the axle."""
    body = robot.chassis
    radius, half_track = body.radius * MM, body.track * MM / 2
    top = (bodies.REACH + bodies.HEAD_RADIUS) * MM + 15 if robot.has_hammer else radius + 50
    sheet = Sheet(f"The {name} from above, in millimetres", -290, top, 580, top + radius + 60, pen=0.8)
    margin = radius + 25
    sheet.disc((0, 0), radius, GREY)
    sheet.box((0, -25), *BRICK, YELLOW)
    sheet.text((0, -58), "RCX")
    for side, word, motor in zip((-1, 1), ("left", "right"), body.wheel_motors, strict=True):
        sheet.box((side * half_track, 0), TYRE_WIDTH, body.wheel_diameter * MM, "#444")
        sheet.label((side * half_track, -20), (side * margin, -20), f"{'ABC'[motor]}: {word} wheel")
    sheet.line(((-half_track, 0), (half_track, 0)), FAINT)
    sheet.dimension((-half_track, -radius - 25), (half_track, -radius - 25))
    sheet.dimension((-radius, -radius - 48), (radius, -radius - 48))
    if robot.output_b:
        sheet.label((-20, -30), (-margin, -50), robot.output_b)
    _eyes(sheet, [each for each in body.sensors if isinstance(each, EyeMount)], radius)
    for bumper in (each for each in body.sensors if isinstance(each, BumperMount)):
        _bumper(sheet, bumper, radius)
    if robot.has_hammer:
        head = (0, bodies.REACH * MM)
        sheet.line(((0, 0), head), weight=6)
        sheet.disc(head, bodies.HEAD_RADIUS * MM, RED)
        sheet.label(head, (-margin, head[1]), "B: hammer, two motors")
        sheet.label((0, 20), (-margin, 90), "S1: rotation sensor")
        sheet.label((-20, -30), (-margin, -50), "a lamp, for hunters")
        sheet.dimension((margin, 0), (margin, head[1]))
    return sheet


def _eyes(sheet: Sheet, eyes: list[EyeMount], radius: float) -> None:
    places = [(-eye.left * MM, eye.ahead * MM) for eye in eyes]
    for eye, (x, y) in zip(eyes, places, strict=True):
        look = "down" if eye.facing is None else f"level, {abs(math.degrees(eye.facing)):.0f}° out"
        if eye.facing is not None:
            tube = _towards(eye.facing, 30)
            sheet.line(((x, y), (x + tube[0], y + tube[1])), BLUE, weight=6)
        sheet.box((x, y), 16, 16, BLUE)
        at = (math.copysign(radius + 25, x), y + 25) if x else (radius + 25, y + 45)
        sheet.label((x, y), at, f"S{eye.port + 1}: light, {look}")
    if places:
        (left, ahead), right = min(places), max(places)[0]
        sheet.dimension((left, radius + 33), (right, radius + 33))
        sheet.dimension((0, 0), (0, ahead))


def _bumper(sheet: Sheet, bumper: BumperMount, radius: float) -> None:
    port, margin = f"S{bumper.port + 1}", radius + 25
    if bumper.arc == 0:
        sheet.disc((18, -18), 7, RED)
        sheet.label((18, -18), (margin, -50), f"{port}: touch, under the shield")
        return
    arc = bumper.arc - (0.08 if bumper.arc < math.tau else 0)  # A gap shows where two bumpers meet.
    sheet.line([_towards(bumper.facing + arc * (n / 48 - 0.5), radius) for n in range(49)], RED, weight=5)
    if bumper.arc == math.tau:
        sheet.label(_towards(-2.2, radius), (margin, -70), f"{port}: bumpers, all round")
    else:
        is_rear = math.cos(bumper.facing) < 0
        x, y = _towards(-2.3 if is_rear else 1.5 * bumper.facing, radius)
        sheet.label((x, y), (math.copysign(margin, x), y), f"{port}: bumper, reads {bumper.raw}")


def _towards(angle: float, distance: float) -> Point:
    """The angle is anticlockwise from straight ahead."""
    return -distance * math.sin(angle), distance * math.cos(angle)


def _field() -> Sheet:
    arena = Arena(Timeline(), targets=8)
    width, height, border = (MM * n for n in (arena.floor.width, arena.floor.height, arena.floor.border))
    sheet = Sheet("The field, in millimetres", -130, height + 130, width + 480, height + 400, pen=3.8)
    middle = (width / 2, height / 2)
    sheet.box(middle, width, height, "#333")
    sheet.box(middle, width - 2 * border, height - 2 * border, "#fff")
    for mark in arena.floor.marks:
        assert isinstance(mark.area, Disc)
        x, y, radius = (MM * n for n in mark.area)
        sheet.disc((x, y), radius, mark.paint.colour)
        sheet.dimension((x - radius, y + radius + 30), (x + radius, y + radius + 30))
    for target in arena.targets:
        sheet.disc((target.x * MM, target.y * MM), target.radius * MM, YELLOW)
        sheet.text((target.x * MM, target.y * MM), f"{target.number}{'ABCDEFGH'[target.number - 1]}")
    sheet.dimension((0, -220), (width, -220))
    sheet.dimension((0, -110), (border, -110))
    sheet.dimension((width + 140, 0), (width + 140, height))
    return sheet
