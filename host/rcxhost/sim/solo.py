"""One program in a world, in real time."""

import math
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import asdict
from typing import Any, NamedTuple

from rcx import Button
from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.live.loop import SessionLoop
from rcxhost.sim.air import Air
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.brick.happenings import Faulted, Happening, Notice, Printed, Sound, Tone, Wrote
from rcxhost.sim.buttons import Fingers
from rcxhost.sim.debugger import Debugger
from rcxhost.sim.launch import launch
from rcxhost.sim.outing import Outing
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Plan

FRAME = 1 / 40
LINES_KEPT = 100
SOUNDS_KEPT = 8
STOP_PATIENCE = 1.0  # The thread may be waiting on a full pipe.


class Built(NamedTuple):
    """All that is made from files, and made again when one of them is saved."""

    program: Artifact
    worlds: Mapping[str, Plan]  # Those that the page offers. The run begins in the first.
    others: Mapping[str, Artifact]  # The programs of their robots.
    sources: Mapping[str, Sequence[str]]  # The lines of the program's files. An image has none.
    is_traced: bool


class Solo(SessionLoop):
    """Any thread may call its methods."""

    def __init__(self, built: Built, output: Callable[[str], None], tell: Callable[[str], None]) -> None:
        super().__init__("solo", stop_patience=STOP_PATIENCE)
        self._output = output
        self._tell = tell
        self._speed = 1
        self._runs = 0
        self._frame_due = 0.0
        self._breakpoints: set[tuple[str, int]] = set()
        self._begin(built, next(iter(built.worlds)))
        self._publish()

    def restart(self, built: Built | None = None, floor: str | None = None) -> Future[None]:
        return self.submit(lambda: self._begin(built or self._built, floor or self._floor))

    def set_speed(self, speed: int) -> None:
        """In simulated seconds for each real one. 0 pauses."""
        self.submit(lambda: self._go_on(speed))

    def step_line(self) -> None:
        """Run until any task comes to its next line."""
        self.submit(lambda: self._go_on(self._speed or 1, is_stepping=True))

    def set_breakpoint(self, file: str, line: int, is_on: bool) -> None:
        def change() -> None:
            if 0 < line <= len(self._built.sources.get(file, ())):
                (self._breakpoints.add if is_on else self._breakpoints.discard)((file, line))

        self.submit(change)

    def press(self, button: Button, is_down: bool) -> None:
        self.submit(lambda: self._fingers.set(button, is_down))

    def tap(self, port: int | None = None) -> None:
        self.submit(lambda: self._outing.body.tap(port))

    def carry(
        self, x: float, y: float, degrees: float | None = None, name: str | None = None
    ) -> Future[None]:
        """Put down, and perhaps turn, the user's robot or whichever robot, thing or lamp has that name."""

        def carry() -> None:
            world = self._outing.world
            mover = self._outing.body if name is None else world.find(name)
            world.carry(mover, x, y, None if degrees is None else math.radians(degrees))

        return self.submit(carry)

    def _go_on(self, speed: int, is_stepping: bool = False) -> None:
        self._speed = speed
        if speed:
            self._debugger.stopped_at, self._debugger.is_stepping = None, is_stepping

    def _begin(self, built: Built, floor: str) -> None:
        """A new world, the same every time, so that a change in what happens comes from the program."""
        if floor not in built.worlds:
            raise UserError(f"there is no floor '{floor}' here", f"choose from {', '.join(built.worlds)}")
        air = Air(Timeline())
        brick = Brick(air)
        self._outing = Outing(air, built.worlds[floor], brick, built.program, built.others)
        self._built, self._floor, self._brick, self._timeline = built, floor, brick, air.timeline
        if self._runs and self._debugger.stopped_at:
            self._speed = 1
        self._runs += 1
        self._fingers = Fingers(air, brick)
        self._debugger: Debugger = Debugger(self._breakpoints)
        self._numbers: deque[tuple[float, float]] = deque(maxlen=LINES_KEPT)
        self._printed: deque[str] = deque(maxlen=LINES_KEPT)
        self._sounds: deque[dict[str, float]] = deque(maxlen=SOUNDS_KEPT)
        self._print_count = self._sound_count = 0
        self._layout = self._outing.world.layout()
        brick.watch(self._note)
        brick.watch(self._debugger.watch)
        for other in self._outing.others:
            other.watch(self._note_trouble)
        launch(brick, built.program)

    def _note(self, happening: Happening) -> None:
        if isinstance(happening, Wrote):
            self._print_count += 1
            self._printed.append(happening.line)
            self._output(happening.line)
        elif isinstance(happening, Printed):
            self._numbers.append((round(happening.time, 4), happening.value))
        elif isinstance(happening, Tone | Sound):
            self._sound_count += 1
            self._sounds.append({"serial": self._sound_count, **asdict(happening)})
        else:
            self._note_trouble(happening)

    def _note_trouble(self, happening: Happening) -> None:
        if isinstance(happening, Faulted):
            self._tell(str(happening.error))
        elif isinstance(happening, Notice) and happening.is_warning:
            self._tell(f"warning: {happening.text}")

    def _step(self) -> None:
        until = self._timeline.now() + FRAME * self._speed
        if self._timeline.run_until(until, lambda: self._debugger.stopped_at):
            self._speed = 0
        self._publish()
        now = time.perf_counter()
        self._frame_due = max(self._frame_due + FRAME, now - FRAME)
        self._stopping.wait(max(0.0, self._frame_due - now))

    def _describe(self) -> dict[str, Any]:
        brick, body, fault = self._brick, self._outing.body, self._brick.fault or self._outing.fault
        kinds, readings = zip(*(port.view() for port in body.ports), strict=True)
        return {
            "run": self._runs,
            "target": self._built.program.target.value,
            "speed": self._speed,
            "floor": self._floor,
            "floors": list(self._built.worlds),
            "layout": self._layout,
            "arena": self._outing.world.snapshot(),
            "robot": body.name,
            "is_running": brick.is_running,
            "fault": fault and str(fault),
            "display": brick.display,
            "motors": [motor.percent for motor in brick.motors],
            "wheel_motors": body.chassis.wheel_motors,
            "sensors": readings,
            "sensor_kinds": kinds,
            "touch_ports": [number for number, port in enumerate(body.ports) if port.switches],
            "printed": list(self._printed),
            "print_count": self._print_count,
            "sounds": list(self._sounds),
            "numbers": list(self._numbers),
            "sources": self._built.sources,
            "has_panel": self._built.program.target.capabilities.has_panel,
            "debug": self._debugger.view() if self._built.is_traced else None,
        }
