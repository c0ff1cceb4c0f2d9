"""The API's page, from the docstrings of `rcx`."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from textwrap import dedent
from types import ModuleType
from typing import Any

import rcx
from rcx import random

HEADER = """\
# The robot API

<!-- `make docs` writes this page from the docstrings in runtime/rcx. -->

Import these from `rcx`. Times are milliseconds, and power is percent. Names are those of Pybricks where the
RCX can do the same; for one that it cannot, the error names the nearest. Everything works on every target
unless it says otherwise. A port takes one kind of sensor, or a touch and a light sensor together.

The libraries have pages of their own: [`rcx.subsumption`](behaviours.md),
[`rcx.statemachine`](state-machines.md), [`rcx.gamelink`](protocols.md#a-robots-end),
[`rcx.sequence`](memory-game.md) and [`rcx.kodu`](kodu.md).
"""
SECTIONS = {
    "Motors": ("Port", "Motor", "Direction", "Stop", "DriveBase"),
    "Sensors": ("TouchSensor", "LightSensor", "RotationSensor", "TemperatureSensor"),
    "The brick": ("speaker", "display", "battery", "ir", "buttons", "remote", "Button", "RCXBrick"),
    "Time": ("wait", "wait_until", "StopWatch"),
    "Tasks": ("task", "Task"),
}


def page() -> str:
    lines = [HEADER]
    for title, names in SECTIONS.items():
        lines.append(f"## {title}\n")
        lines += (part for name in names for part in _describe(name, getattr(rcx, name)))
    lines += ["## Random numbers\n", f"{inspect.getdoc(random)}\n", _table(_functions("random.", random))]
    return "\n".join(lines)


def _describe(name: str, thing: Any) -> Iterator[str]:
    yield f"### {name}\n"
    if inspect.isfunction(thing):
        yield f"`{name}({_parameters(thing)})`\n\n{inspect.getdoc(thing)}\n"
        return
    kind = thing if inspect.isclass(thing) else type(thing)
    if issubclass(kind, Enum):
        yield f"{', '.join(f'`{member.name}`' for member in kind)}\n"
    elif kind is thing and inspect.isfunction(maker := vars(kind).get("__init__")):
        yield f"`{name}({_parameters(maker)})`\n"
    if kind.__doc__:
        yield f"{inspect.cleandoc(kind.__doc__)}\n"
    if rows := list(_functions("" if kind is thing else f"{name}.", kind)):
        yield _table(rows)


def _functions(prefix: str, owner: type | ModuleType) -> Iterator[tuple[str, Callable[..., object]]]:
    """In the source's order, with those of an object's parts, such as `remote.buttons`."""
    for source in owner.__mro__[:-1] if isinstance(owner, type) else (owner,):
        for name, member in vars(source).items():
            if name.startswith("_") or issubclass(type(member), Enum):
                continue
            if inspect.isfunction(member):
                yield prefix + name, member
            elif prefix and isinstance(owner, type):
                yield from _functions(f"{prefix}{name}.", type(member))


def _table(functions: Iterable[tuple[str, Callable[..., object]]]) -> str:
    rows = (
        f"| `{name}({_parameters(function)})` | {' '.join(str(inspect.getdoc(function)).split())} |\n"
        for name, function in functions
    )
    return "".join(["| | |\n|---|---|\n", *rows])


def _parameters(function: Callable[..., object]) -> str:
    """As they are written, without `self` and the annotations."""
    [definition] = ast.parse(dedent(inspect.getsource(function))).body
    assert isinstance(definition, ast.FunctionDef)
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(definition.args).removeprefix("self").removeprefix(", ")
