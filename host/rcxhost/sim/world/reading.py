"""From a world file, or a bundled world's name, to a `Plan`."""

import math
from collections.abc import Iterator
from functools import cache
from os import PathLike
from os.path import isfile
from pathlib import Path

from rcxc.diagnostics import did_you_mean
from rcxc.errors import UserError
from rcxhost.calibration import read_calibration
from rcxhost.sim.world import tables
from rcxhost.sim.world.floor import Floor, Mark, Paint
from rcxhost.sim.world.light import Lighting
from rcxhost.sim.world.picture import Picture
from rcxhost.sim.world.plan import (
    BodyPlan,
    BumperMount,
    EncoderMount,
    EyeMount,
    Mount,
    Obstacle,
    Plan,
    RobotPlan,
    ThingPlan,
)
from rcxhost.sim.world.shapes import Disc, Line, Polygon, Pose, circle, curve_through, rectangle, segments_of
from rcxhost.tomlfile.reading import Keys, TomlFile

BUNDLED = Path(__file__).with_name("bundled")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg")
MOST_SEGMENTS = 5000  # In all lines and walls, once curves are cut into pieces.
LAMP_RADIUS, LAMP_MASS, LAMP_COLOUR = 0.04, 3.0, "#ffd21f"
ORIGIN = Pose(0.0, 0.0, 0.0)
LUMA = (299, 587, 114)  # Thousandths of red, green and blue in a grey, as for a picture.


def open_world(world: str | PathLike[str]) -> Plan:
    """A file, or else the bundled world of that name."""
    path, names = Path(world), sorted(each.stem for each in BUNDLED.glob("*.toml"))
    if path.suffix.lower() in PICTURE_SUFFIXES:
        hint = f'make a .toml file with the lines version = 1, size = [2.0, 1.5] and floor = "{path.name}"'
        raise UserError(f"{path} is a picture, not a world file", hint)
    if isfile(path) or path.suffix or len(path.parts) > 1:
        return read_world(path)
    if (name := path.name.lower()) in names:
        return bundled_world(name)
    hint = did_you_mean(name, [*names, *(each.name for each in Path().glob("*.toml"))])
    raise UserError(
        f"there is no world '{world}'", hint or f"name a .toml file, or one of {', '.join(names)}"
    )


@cache
def bundled_world(name: str) -> Plan:
    return read_world(BUNDLED / f"{name}.toml")


def read_world(path: Path) -> Plan:
    file = TomlFile(path, "world", tables.VERSION, "docs/worlds.md has a world")
    return _Reader(file, file.validate(tables.WorldTable, file.document)).plan()


class _Reader:
    def __init__(self, file: TomlFile, world: tables.WorldTable) -> None:
        self._file, self._world = file, world
        self._files = [file.path]
        self._names: set[str] = set()
        self._segments = 0
        light = world.light
        white, black = light.white, light.black
        if light.calibration:
            path = file.require_file(("light", "calibration"), file.path.parent / light.calibration)
            self._files.append(path)
            white, black = read_calibration(path).white_and_black()
        self._measured = Lighting(light.lux, white, black) if white and black else None
        self._obstacles = (
            *(
                Obstacle(w.name or "wall", self._line(w, ("wall", n)), w.colour)
                for n, w in enumerate(world.wall)
            ),
            *(Obstacle(o.name or "obstacle", _shape(o, _centre(o)), o.colour) for o in world.obstacle),
        )

    def plan(self) -> Plan:
        world = self._world
        return Plan(
            self._floor(),
            self._file.path.stem,
            self._measured or Lighting.of_room(world.light.lux),
            world.fence,
            self._obstacles,
            tuple(self._things()),
            self._start(("start",), world.start),
            _body(world.body),
            tuple(self._robots()),
            tuple(filter(None, (self._start(("starts",), start) for start in world.starts))),
            tuple(self._files),
        )

    def _floor(self) -> Floor:
        world = self._world
        marks = []
        for patch in world.patch:
            area = Polygon(tuple(patch.corners)) if patch.corners else _shape(patch, _centre(patch))
            marks.append(Mark(patch.name, area, self._paint(patch.colour, patch.raw)))
        for number, line in enumerate(world.line):
            marks.append(
                Mark(line.name, self._line(line, ("line", number)), self._paint(line.colour, line.raw))
            )
        picture = Picture(self._named_file(("floor",), world.floor), *world.size) if world.floor else None
        return Floor(*world.size, world.border, tuple(marks), self._paint(world.colour), picture)

    def _paint(self, colour: str, raw: float | None = None) -> Paint:
        if raw is not None:
            return Paint(colour, (self._measured or Lighting()).darkness(raw))
        grey = sum(level * weight for level, weight in zip(bytes.fromhex(colour[1:]), LUMA, strict=True))
        return Paint(colour, 1 - grey / 255_000)

    def _line(self, table: tables.PathTable, keys: Keys) -> Line:
        points = curve_through(table.points, table.closed) if table.smooth and table.points else table.points
        segments = segments_of(points or circle(*table.at, table.radius), table.closed or not points)
        self._segments += len(segments)
        if self._segments > MOST_SEGMENTS:
            message = f"the lines and walls have more than {MOST_SEGMENTS} straight pieces in all"
            raise self._file.error(keys, message, "use fewer points, or a picture for the floor")
        return Line(segments, table.width)

    def _things(self) -> Iterator[ThingPlan]:
        for number, thing in enumerate(self._world.thing):
            name = self._name(("thing", number), thing.name)
            start = self._on_floor(("thing", number, "at"), _centre(thing))
            yield ThingPlan(name, _shape(thing, ORIGIN), start, thing.mass, thing.colour)
        for number, lamp in enumerate(self._world.lamp):
            name = self._name(("lamp", number), lamp.name)
            start = self._on_floor(("lamp", number, "at"), Pose(*lamp.at, 0.0))
            yield ThingPlan(name, Disc(0.0, 0.0, LAMP_RADIUS), start, LAMP_MASS, LAMP_COLOUR, lamp.brightness)

    def _robots(self) -> Iterator[RobotPlan]:
        for number, robot in enumerate(self._world.robot):
            program = self._named_file(("robot", number, "program"), robot.program)
            start = self._start(("robot", number, "start"), robot.start)
            yield RobotPlan(self._name(("robot", number), robot.name), program, start, _body(robot.body))

    def _name(self, keys: tuple[str, int], given: str) -> str:
        name = given or f"{keys[0]} {keys[1] + 1}"
        if name in self._names:
            message = f"two robots, things or lamps are called '{name}'"
            raise self._file.error((*keys, "name"), message, "give each a name of its own")
        self._names.add(name)
        return name

    def _named_file(self, keys: Keys, name: str) -> Path:
        self._files.append(self._file.require_file(keys, self._file.path.parent / name.replace("\\", "/")))
        return self._files[-1]

    def _start(self, keys: Keys, numbers: tuple[float, ...] | None) -> Pose | None:
        if numbers is None:
            return None
        x, y, degrees = (*numbers, 0.0)[:3]
        return self._on_floor(keys, Pose(x, y, math.radians(degrees)))

    def _on_floor(self, keys: Keys, pose: Pose) -> Pose:
        (width, height), name = self._world.size, ".".join(key for key in keys if isinstance(key, str))
        if not (0 <= pose.x <= width and 0 <= pose.y <= height):
            message = f"'{name}' is off the floor, which is {width:g} by {height:g} metres"
            raise self._file.error(keys, message, "give metres from the lower left corner")
        for obstacle in self._obstacles:
            if obstacle.shape.depth(pose.x, pose.y) > 0:
                raise self._file.error(keys, f"'{name}' is inside the {obstacle.name}", "move one of the two")
        return pose


def _centre(table: tables.ShapeTable) -> Pose:
    return Pose(*table.at, math.radians(table.angle))


def _shape(table: tables.ShapeTable, centre: Pose) -> Disc | Polygon:
    return Disc(centre.x, centre.y, table.radius) if table.radius else rectangle(centre, *table.size)


def _body(table: tables.BodyTable) -> BodyPlan:
    settings = table.model_dump(include={"radius", "track", "wheel_diameter", "mass", "lamp", "lamp_motor"})
    settings |= {
        "wheel_motors": table.wheels,
        "reversed_motors": None if table.reversed is None else frozenset(table.reversed),
        "sensors": tuple(_mount(sensor, table.look) for sensor in table.sensor) or None,
    }
    given = {key: value for key, value in settings.items() if value is not None}
    return BodyPlan(given, table.gearing, table.look is tables.Look.AHEAD)


def _mount(sensor: tables.SensorTable, usual_look: tables.Look) -> Mount:
    facing = math.radians(sensor.facing)
    if sensor.motor is not None:
        return EncoderMount(sensor.port, sensor.motor, sensor.gearing)
    if sensor.kind is tables.SensorKind.TOUCH:
        return BumperMount(sensor.port, facing, math.radians(sensor.arc), sensor.raw)
    look = sensor.look or (tables.Look.AHEAD if "facing" in sensor.model_fields_set else usual_look)
    return EyeMount(
        f"eye {sensor.port}",
        sensor.port,
        *sensor.at,
        facing if look is tables.Look.AHEAD else None,
        sensor.hood,
    )
