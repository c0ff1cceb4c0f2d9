"""The page that shows one program in a world."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from rcx import Button
from rcxc.errors import UserError
from rcxhost.web.server import Client, Site
from rcxhost.web.server.site import Message
from rcxhost.web.sources import SourceWatcher

SPEEDS = (0, 1, 4, 10)
FARTHEST = 1e6  # Metres or degrees. A thing is put down inside the fence in any case.


class World(Protocol):
    """It runs for the length of a `with` block."""

    def __enter__(self) -> object: ...
    def __exit__(self, *_: object) -> None: ...
    @property
    def is_running(self) -> bool: ...
    def snapshot(self) -> Message: ...
    def restart(self, *, floor: str | None = None) -> Future[None]: ...
    def set_speed(self, speed: int) -> None: ...
    def step_line(self) -> None: ...
    def set_breakpoint(self, file: str, line: int, is_on: bool) -> None: ...
    def press(self, button: Button, is_down: bool) -> None: ...
    def tap(self, port: int | None) -> None: ...
    def carry(self, x: float, y: float, degrees: float | None, name: str | None) -> Future[None]: ...


class WatchSite(Site):
    files = Path(__file__).parent / "static" / "watch"

    def __init__(
        self, file: Path, world: World, sources: SourceWatcher, set_debugging: Callable[[bool], None]
    ) -> None:
        super().__init__()
        self._file = file
        self._world = world
        self._sources = sources
        self._set_debugging = set_debugging
        self._runs_shown: WeakKeyDictionary[Client, int] = WeakKeyDictionary()

    async def run(self) -> None:
        with self._world, self._sources:
            while self._world.is_running:
                await asyncio.sleep(0.2)

    def greet(self, client: Client) -> Message:
        return {"file": self._file.name, "speeds": SPEEDS}

    def snapshot(self, client: Client) -> Message:
        state: dict[str, Any] = self._world.snapshot() | {"build": self._sources.view}
        # A layout may hold a picture, so only a run's first snapshot has it, and the sources.
        if self._runs_shown.get(client) == state["run"]:
            del state["layout"], state["sources"]
        self._runs_shown[client] = state["run"]
        return state

    def receive(self, client: Client, message: Message) -> None:
        match message:
            case {"type": "restart"}:
                self._world.restart()
            case {"type": "floor", "floor": str(floor)}:
                client.follow(self._world.restart(floor=floor))
            case {"type": "speed", "speed": int(speed)} if speed in SPEEDS:
                self._world.set_speed(speed)
            case {"type": "tap"} if message.get("port") in (None, 0, 1, 2):
                self._world.tap(None if message.get("port") is None else int(message["port"]))
            case {"type": "carry", "x": x, "y": y} if all(map(_is_number, (x, y, message.get("degrees", 0)))):
                name = str(message["name"]) if "name" in message else None
                client.follow(self._world.carry(x, y, message.get("degrees"), name))
            case {"type": "button", "button": str(name), "down": bool(is_down)} if name in Button.__members__:
                self._world.press(Button[name], is_down)
            case {"type": "debug", "on": bool(is_on)}:
                self._set_debugging(is_on)
            case {"type": "breakpoint", "file": str(file), "line": int(line), "on": bool(is_on)}:
                self._world.set_breakpoint(file, line, is_on)
            case {"type": "step"}:
                self._world.step_line()
            case _:
                hint = "they are restart, floor, speed, tap, carry, button, debug, breakpoint and step"
                raise UserError("not a command of this page", hint)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < FARTHEST
