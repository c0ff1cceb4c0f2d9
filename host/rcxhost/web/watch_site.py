"""The page that shows one program in the arena."""

import asyncio
from pathlib import Path
from typing import Protocol

from rcxc.errors import UserError
from rcxhost.web.server import Client, Site
from rcxhost.web.server.site import Message
from rcxhost.web.sources import SourceWatcher

SPEEDS = (0, 1, 4, 10)
FARTHEST = 100  # Metres; the robot is put down inside the walls in any case.


class World(Protocol):
    """It runs for the length of a `with` block."""

    def __enter__(self) -> object: ...
    def __exit__(self, *_: object) -> None: ...
    @property
    def is_running(self) -> bool: ...
    def snapshot(self) -> Message: ...
    def restart(self, *, floor: str | None = None) -> None: ...
    def set_speed(self, speed: int) -> None: ...
    def tap(self) -> None: ...
    def carry(self, x: float, y: float) -> None: ...


class WatchSite(Site):
    files = Path(__file__).parent / "static" / "watch"

    def __init__(self, file: Path, world: World, sources: SourceWatcher) -> None:
        super().__init__()
        self._file = file
        self._world = world
        self._sources = sources

    async def run(self) -> None:
        with self._world, self._sources:
            while self._world.is_running:
                await asyncio.sleep(0.2)

    def greet(self, client: Client) -> Message:
        return {"file": self._file.name, "speeds": SPEEDS}

    def snapshot(self, client: Client) -> Message:
        return self._world.snapshot() | {"build": self._sources.view}

    def receive(self, client: Client, message: Message) -> None:
        match message:
            case {"type": "restart"}:
                self._world.restart()
            case {"type": "floor", "floor": "game" | "kodu" as floor}:
                self._world.restart(floor=floor)
            case {"type": "speed", "speed": int(speed)} if speed in SPEEDS:
                self._world.set_speed(speed)
            case {"type": "tap"}:
                self._world.tap()
            case {"type": "carry", "x": int(x) | float(x), "y": int(y) | float(y)} if (
                max(abs(x), abs(y)) < FARTHEST
            ):
                self._world.carry(x, y)
            case _:
                raise UserError("not a command of this page", "they are restart, floor, speed, tap and carry")
