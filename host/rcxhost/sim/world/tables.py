"""The tables of a world file, each with its defaults and its limits. docs/worlds.md describes them."""

from enum import StrEnum
from typing import Annotated, Any, Self

from PIL import ImageColor
from pydantic import BeforeValidator, Field, model_validator

from rcxc.diagnostics import did_you_mean
from rcxhost.sim.world.light import ROOM_LUX
from rcxhost.sim.world.plan import RAW_CLOSED
from rcxhost.tomlfile.tables import AnyCase, Flag, SettingError, Table, Whole, plain_key, require_choice, show

VERSION = 1
LONGEST_SIDE = 20.0
SHORTEST_SIDE = 0.3
MOST_ENTRIES = 200  # Of each kind of table.
MOST_POINTS = 2000
MOST_ROBOTS = 8


def _count(*counts: int, like: str) -> BeforeValidator:
    def check(value: object) -> object:
        if not isinstance(value, list) or len(value) not in counts:
            raise SettingError((), f"must be {like}, not {show(value)}")
        return value

    return BeforeValidator(check)


def _metres(value: Any) -> object:
    if isinstance(value, int | float) and abs(value) > LONGEST_SIDE:
        message = f"must be at most {LONGEST_SIDE:g}, not {show(value)}"
        raise SettingError((), message, "lengths are in metres: 25 mm is 0.025")
    return value


def _colour(value: object) -> str:
    name = str(value).replace(" ", "")
    try:
        return "#" + bytes(ImageColor.getrgb(name)[:3]).hex()
    except ValueError:
        message = f'must be a colour such as "red" or "#e08a2e", not {show(value)}'
        raise SettingError((), message, did_you_mean(name, ImageColor.colormap)) from None


def _port(*names: str) -> BeforeValidator:
    return BeforeValidator(lambda value: names.index(require_choice(value, names)))


Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Metres = Annotated[Number, BeforeValidator(_metres)]
Length = Annotated[Metres, Field(ge=0.001)]
Point = Annotated[tuple[Metres, Metres], _count(2, like="[x, y]")]
Size = Annotated[tuple[Length, Length], _count(2, like="[width, height]")]
Start = Annotated[tuple[Number, ...], _count(2, 3, like="[x, y, degrees]")]
Points = Annotated[list[Point], Field(max_length=MOST_POINTS)]
Colour = Annotated[str, BeforeValidator(_colour)]
Raw = Annotated[Number, Field(ge=1, le=1023)]
Brightness = Annotated[Number, Field(ge=0, le=100_000)]
Name = Annotated[str, Field(max_length=40)]
FileName = Annotated[str, Field(min_length=1, pattern=r"^[^\x00]*$")]
SensorPort = Annotated[int, _port("s1", "s2", "s3")]
MotorPort = Annotated[int, _port("a", "b", "c")]


class Look(StrEnum):
    DOWN = "down"
    AHEAD = "ahead"


class SensorKind(StrEnum):
    LIGHT = "light"
    TOUCH = "touch"
    ROTATION = "rotation"


SENSOR_KEYS = {
    SensorKind.LIGHT: ("at", "look", "facing", "hood"),
    SensorKind.TOUCH: ("facing", "arc", "raw"),
    SensorKind.ROTATION: ("motor", "gearing"),
}


class WorldsTable(Table):
    @model_validator(mode="before")
    @classmethod
    def _accept_american_spelling(cls, table: Any) -> Any:
        if isinstance(table, dict) and "colour" not in map(plain_key, table):
            return {"colour" if plain_key(key) == "color" else key: value for key, value in table.items()}
        return table

    def require_form(self, *forms: tuple[str, ...]) -> None:
        """Of all the keys in these forms, the table has exactly those of one."""
        given = {key for form in forms for key in form} & self.model_fields_set
        if given not in map(set, forms):
            raise SettingError((), f"needs either {', or '.join(' and '.join(form) for form in forms)}")


class SensorTable(WorldsTable):
    kind: Annotated[SensorKind, AnyCase]
    port: SensorPort
    at: Annotated[tuple[Metres, Metres], _count(2, like="[ahead, left]")] = (0.07, 0.0)
    look: Annotated[Look | None, AnyCase] = None
    facing: Number = 0.0
    hood: Flag = False
    arc: Number = Field(default=180.0, ge=0, le=360)
    raw: Whole = Field(default=RAW_CLOSED, ge=1, le=1022)
    motor: MotorPort | None = None
    gearing: Number = Field(default=1.0, ge=-100, le=100)

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> Self:
        keys = SENSOR_KEYS[self.kind]
        for key in sorted(self.model_fields_set - {"kind", "port", *keys}):
            raise SettingError(
                (key,), f"means nothing to a {self.kind} sensor", f"it takes {', '.join(keys)}"
            )
        if self.kind is SensorKind.ROTATION and self.motor is None:
            raise SettingError(("motor",), "is missing", 'name the motor that turns it, as in motor = "A"')
        return self


class BodyTable(WorldsTable):
    radius: Annotated[Metres, Field(ge=0.03, le=0.5)] | None = None
    track: Annotated[Metres, Field(ge=0.04, le=1)] | None = None
    wheel_diameter: Annotated[Metres, Field(ge=0.01, le=0.2)] | None = None
    gearing: Number | None = Field(default=None, ge=1, le=125)
    mass: Number | None = Field(default=None, ge=0.2, le=5)
    wheels: (
        Annotated[tuple[MotorPort, MotorPort], _count(2, like='two motors, such as ["A", "C"]')] | None
    ) = None
    reversed: list[MotorPort] | None = None
    look: Annotated[Look, AnyCase] = Look.DOWN
    lamp: Brightness | None = None
    lamp_motor: MotorPort | None = None
    sensor: list[SensorTable] = Field(default=[], max_length=12)

    @model_validator(mode="after")
    def _ports_can_be_shared(self) -> Self:
        if self.wheels and self.wheels[0] == self.wheels[1]:
            raise SettingError(("wheels",), "names one motor twice", "each wheel needs its own")
        for place, sensor in enumerate(self.sensor):
            kinds = [other.kind for other in self.sensor[: place + 1] if other.port == sensor.port]
            if len(kinds) > 1 and (SensorKind.ROTATION in kinds or kinds.count(SensorKind.LIGHT) > 1):
                hint = "only touch sensors can share a port, with each other or with one light sensor"
                raise SettingError(("sensor", place, "port"), "is taken", hint)
        return self


class LightTable(WorldsTable):
    lux: Number = Field(default=ROOM_LUX, ge=0, le=100_000)
    white: Raw | None = None
    black: Raw | None = None
    calibration: FileName | None = None

    @model_validator(mode="after")
    def _black_is_darker(self) -> Self:
        if self.calibration and (self.white or self.black):
            raise SettingError(("calibration",), "gives white and black too", "leave out those two, or this")
        if (self.white is None) != (self.black is None):
            raise SettingError(("black" if self.white else "white",), "is missing", "give both readings")
        if self.white and self.black and self.white >= self.black:
            hint = "give what raw() reads, such as white = 686 and black = 760, and not percentages"
            raise SettingError(("black",), "must be more than white", hint)
        return self


class PathTable(WorldsTable):
    name: Name = ""
    points: Points = Field(default=[])
    closed: Flag = False
    smooth: Flag = False
    at: Point = (0.0, 0.0)
    radius: Length = 0.0
    width: Length = 0.025

    @model_validator(mode="after")
    def _has_a_course(self) -> Self:
        self.require_form(("points",), ("at", "radius"))
        if not self.radius and len(self.points) < 2:
            raise SettingError(("points",), "needs at least two points", "as in [[0.2, 0.5], [1.8, 0.5]]")
        return self


class LineTable(PathTable):
    colour: Colour = "#000000"
    raw: Raw | None = None


class WallTable(PathTable):
    colour: Colour = "#2b8df0"


class ShapeTable(WorldsTable):
    name: Name = ""
    at: Point
    radius: Length = 0.0
    size: Size = (0.0, 0.0)
    angle: Number = 0.0

    @model_validator(mode="after")
    def _has_a_shape(self) -> Self:
        self.require_form(("radius",), ("size",))
        return self


class PatchTable(ShapeTable):
    at: Point = (0.0, 0.0)
    corners: Points = Field(default=[])
    colour: Colour = "#000000"
    raw: Raw | None = None

    @model_validator(mode="after")
    def _has_a_shape(self) -> Self:
        self.require_form(("at", "radius"), ("at", "size"), ("corners",))
        if "corners" in self.model_fields_set and len(self.corners) < 3:
            raise SettingError(("corners",), "needs at least three points")
        return self


class ObstacleTable(ShapeTable):
    colour: Colour = "#8f8bb0"


class ThingTable(ShapeTable):
    mass: Number = Field(default=0.1, ge=0.005, le=100)
    colour: Colour = "#e8394a"


class LampTable(WorldsTable):
    name: Name = ""
    at: Point
    brightness: Annotated[Brightness, Field(gt=0)] = 100.0


class RobotTable(WorldsTable):
    name: Name = ""
    program: FileName
    start: Start | None = None
    body: BodyTable = BodyTable()


class WorldTable(WorldsTable):
    version: Whole
    size: Size
    floor: FileName | None = None
    colour: Colour = "#ffffff"
    border: Annotated[Metres, Field(ge=0)] = 0.0
    fence: Flag = True
    start: Start | None = None
    starts: list[Start] = Field(default=[], max_length=MOST_ENTRIES)
    light: LightTable = LightTable()
    body: BodyTable = BodyTable()
    patch: list[PatchTable] = Field(default=[], max_length=MOST_ENTRIES)
    line: list[LineTable] = Field(default=[], max_length=MOST_ENTRIES)
    wall: list[WallTable] = Field(default=[], max_length=MOST_ENTRIES)
    obstacle: list[ObstacleTable] = Field(default=[], max_length=MOST_ENTRIES)
    thing: list[ThingTable] = Field(default=[], max_length=MOST_ENTRIES)
    lamp: list[LampTable] = Field(default=[], max_length=MOST_ENTRIES)
    robot: list[RobotTable] = Field(default=[], max_length=MOST_ROBOTS)

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if min(self.size) < SHORTEST_SIDE:
            raise SettingError(("size",), f"must be at least {SHORTEST_SIDE} metres each way")
        if 2 * self.border >= min(self.size):
            raise SettingError(("border",), "leaves nothing of the floor", "give its width in metres")
        return self
