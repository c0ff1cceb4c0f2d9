"""What to write instead, for things that newcomers and Pybricks users really type."""

import builtins
import sys
from collections.abc import Container, Iterable
from itertools import islice

import rcx
from rcxc.diagnostics import did_you_mean

EXCEPTIONS = (
    "BaseException Exception SystemExit KeyboardInterrupt StopIteration AssertionError ValueError TypeError "
    "RuntimeError NotImplementedError OSError TimeoutError ConnectionError LookupError KeyError IndexError "
    "ArithmeticError ZeroDivisionError OverflowError"
)
BUILTIN_NAMES = frozenset(
    {
        *("abs", "min", "max", "len", "sum", "divmod", "int", "bool", "range", "enumerate", "print"),
        *("reversed", "isinstance", "round", "float", "pow", "tuple", "list", "object", "super"),
        *("any", "all", "zip", "sorted", "map", "filter", "iter", "next", "dict", "set", "frozenset"),
        *("str", "repr", "format", "hex", "bin", "ord", "chr", "type", "exit", "quit", "NotImplemented"),
        *("property", "staticmethod", "classmethod", "__name__", *EXCEPTIONS.split()),
    }
)

NO_NEW_TEXT = (
    "the brick cannot make text: print it at once, or keep the numbers, or switch between constant strings"
)
NO_INFINITY = "the brick's numbers have no infinity"
NO_FRACTIONS = "scale up and use //, as in x * 3 // 4, or int() a constant"

_CANDIDATES = 300  # For a suggestion; each costs a comparison of spellings.

_WAIT = "use wait(milliseconds), after 'from rcx import wait'"
_SPEED = "an RCX motor cannot measure its speed: use dc(percent), from -100 to 100"
_HUB = "write RCXBrick(), after 'from rcx import RCXBrick'"
_SHOWING = "use display.number(n), or display.text(s) for up to five letters"
_REFLECTION = "the RCX's light sensor gives one level: use reflection(), 0-100, or raw()"
_TASKS = "put @task above a function, and call its start()"
_SENSORS = tuple(name for name in rcx.__all__ if name.endswith("Sensor"))


def _each(names: str, hint: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), hint)


_NAMES = {
    **_each("sleep delay sleep_ms Wait", _WAIT),
    **_each("bytes bytearray", "use a tuple or a list of numbers"),
    **_each("input open", "a brick has no keyboard or files: read a sensor, or ir.receive()"),
    **_each("EV3Brick PrimeHub InventorHub TechnicHub CityHub MoveHub hub", _HUB),
    **_each("multitask run_task Thread", _TASKS),
    **_each("ColorSensor ColorDistanceSensor", "use LightSensor"),
    **_each("UltrasonicSensor InfraredSensor ForceSensor", "use TouchSensor or LightSensor"),
    **_each(
        "GyroSensor Gyro IMU imu", "the RCX has no gyro: time the turn, or count it with a RotationSensor"
    ),
    **_each("randint randrange choice seed", "import it from random"),
    **_each("Enum IntEnum auto", "import it from enum"),
    **{port.name: f"write Port.{port.name}" for port in rcx.Port},
    **_each("hasattr getattr setattr", "use isinstance(), or give each class a method or an attribute"),
    "beep": "write speaker.beep(), after 'from rcx import speaker'",
    "const": "write 'NAME: Final = value', with Final from typing",
    "DCMotor": "use Motor",
    "random": "write 'import random' at the top of the file",
    **{name: f"write 'import {name}' at the top of the file" for name in ("time", "math")},
    **_each("dataclass field", "import it from dataclasses"),
    **_each("deque namedtuple", "import it from collections"),
    "true": "Python writes True",
    "false": "Python writes False",
    "null": "Python writes None",
    "self": "only a method has 'self', as its first parameter",
}

_MODULES = {
    **_each("utime datetime", "write 'import time'"),
    **_each("threading _thread asyncio uasyncio multiprocessing", _TASKS),
    **_each(
        "pybricks ev3dev ev3dev2 spike mindstorms", "import from rcx, as in 'from rcx import Motor, Port'"
    ),
    **_each("umath numpy", "there are math, statistics, sum(), sorted() and comprehensions"),
    "micropython": _NAMES["const"],
    "functools": "write a lambda or a small function",
    "urandom": "write 'import random'",
    "heapq": "keep a list, and take min(items, key=...) from it",
}

_ATTRIBUTES = {
    "Motor": {
        "track_target": "use run_target(speed, angle)",
        **_each("run speed on forward backward set_power", _SPEED),
        **_each("off coast float", "use stop()"),
        "hold": "use brake()",
    },
    "DriveBase": _each(
        "curve arc settings", "use straight(mm) and turn(degrees), or drive(speed, turn) and wait(ms)"
    ),
    "RCXBrick": {"screen": "use display", **_each("light imu", "the RCX has none")},
    "Button": _each("LEFT RIGHT UP DOWN CENTER RUN ON_OFF", "a program can read Button.VIEW and Button.PRGM"),
    "LightSensor": _each("ambient color rgb hsv value read", _REFLECTION),
    "TouchSensor": _each("is_pressed touched value read force", "use pressed()"),
    "Display": {**_each("print char draw_text icon show", _SHOWING), "clear": "use off()"},
    "Speaker": _each("say play_notes play_file tone", "use beep(frequency, duration)"),
    "Port": {
        **_each("D E F", "the RCX has three motor ports: Port.A, Port.B and Port.C"),
        "S4": "the RCX has three sensor ports: Port.S1, Port.S2 and Port.S3",
    },
    "random": _each("gauss choices", "draw with random.randrange(n) or random.uniform(a, b) in a loop"),
    "math": _each("inf nan", f"{NO_INFINITY}: use None for 'nothing yet', or a large number such as 30000"),
    "enum": _each("Flag IntFlag StrEnum", "use IntEnum or Enum"),
    "collections": _each("defaultdict Counter OrderedDict", "name the keys, as in dict.fromkeys(keys, 0)"),
    "typing": {"TypedDict": "use a NamedTuple or a @dataclass"},
    "rcx": _NAMES,
}

READINGS = {
    "TouchSensor": "pressed()",
    "LightSensor": "reflection()",
    "RotationSensor": "angle()",
    "TemperatureSensor": "temperature()",
    "StopWatch": "time()",
    "Battery": "voltage()",
}


def unknown_name(name: str, known: Iterable[str], members: Container[str]) -> tuple[str, str]:
    if name in members:
        return f"'{name}' is not defined", f"a method reaches its object through self: write self.{name}"
    if name in rcx.__all__:
        return f"'{name}' is not defined", f"import it: from rcx import {name}"
    if name in vars(builtins):
        return f"'{name}' is not supported on the brick", _NAMES.get(name, "docs/language.md lists what is")
    candidates = [*islice(known, _CANDIDATES), *BUILTIN_NAMES - {"exit", "quit"}, *rcx.__all__]
    hint = _NAMES.get(name) or _unknown_sensor(name, candidates) or did_you_mean(name, candidates)
    return f"'{name}' is not defined", hint or "give it a value before this line"


def _unknown_sensor(name: str, known: Iterable[str]) -> str:
    """All sensors' names look alike, so only the part before 'Sensor' can show a slip of the pen."""
    kind = name.removesuffix("Sensor")
    kinds = [other.removesuffix("Sensor") for other in known if other.endswith("Sensor")]
    if kind == name or not kind[:1].isupper() or not kinds or did_you_mean(kind, kinds):
        return ""
    return f"the RCX has no {kind.lower()} sensor: there are {', '.join(_SENSORS)}, and raw() reads any other"


def unknown_module(name: str, known: list[str]) -> tuple[str, str]:
    top = name.partition(".")[0]
    allowed = "a robot can import rcx, your own files beside it, and the modules that docs/language.md lists"
    if top in _MODULES or top in sys.stdlib_module_names:
        return f"the module '{name}' is not supported on the brick", _MODULES.get(top, allowed)
    if name.startswith("rcx.") and not did_you_mean(
        name[4:], (other.removeprefix("rcx.") for other in known)
    ):
        return f"there is no module '{name}'", _MODULES["pybricks"]
    return f"there is no module '{name}'", did_you_mean(name, known) or allowed


def unknown_attribute(owners: Iterable[str], name: str, known: Iterable[str]) -> str:
    for owner in owners:
        if hint := _ATTRIBUTES.get(owner, {}).get(name):
            return hint
    public = sorted({known_name for known_name in known if not known_name.startswith("_")})
    listed = f"it has {', '.join(public)}" if 0 < len(public) <= 16 else "check the spelling"
    return _unknown_sensor(name, public) or did_you_mean(name, public[:_CANDIDATES]) or listed
