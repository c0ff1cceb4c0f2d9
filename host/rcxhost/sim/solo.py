"""One program in a bug's body, alone in the arena and in real time."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from rcxc.artifact import Artifact
from rcxhost.live.loop import SessionLoop
from rcxhost.sim.air import Air
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.brick.happenings import Faulted, Happening, Notice, Sound, Tone, Wrote
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Body, Pose, World
from rcxhost.sim.world.bundled import BUG, FIELD, KODU_FIELD
from rcxhost.sim.world.light import raw_reading

FRAME = 1 / 40
LINES_KEPT = 100
SOUNDS_KEPT = 8
STOP_PATIENCE = 1.0  # The thread may be waiting on a full pipe.
FLOORS = {"game": FIELD, "kodu": KODU_FIELD}


class Solo(SessionLoop):
    """Any thread may call its methods."""

    def __init__(
        self, artifact: Artifact, floor: str, output: Callable[[str], None], tell: Callable[[str], None]
    ) -> None:
        super().__init__("solo", stop_patience=STOP_PATIENCE)
        self._artifact = artifact
        self._floor = floor
        self._output = output
        self._tell = tell
        self._speed = 1
        self._runs = 0
        self._frame_due = 0.0
        self._begin()
        self._publish()

    def restart(self, artifact: Artifact | None = None, floor: str | None = None) -> None:
        def restart() -> None:
            self._artifact, self._floor = artifact or self._artifact, floor or self._floor
            self._begin()

        self.submit(restart)

    def set_speed(self, speed: int) -> None:
        """In simulated seconds for each real one. 0 pauses."""
        self._speed = speed

    def tap(self) -> None:
        self.submit(lambda: self._body.tap())

    def carry(self, x: float, y: float) -> None:
        self.submit(partial(self._carry, x, y))

    def _carry(self, x: float, y: float) -> None:
        edge, floor = self._body.chassis.radius, self._arena.floor
        x, y = min(max(x, edge), floor.width - edge), min(max(y, edge), floor.height - edge)
        self._body.place(Pose(x, y, self._body.pose.heading))

    def _begin(self) -> None:
        """A new world, the same every time, so that a change in what happens comes from the program."""
        self._runs += 1
        self._printed: deque[str] = deque(maxlen=LINES_KEPT)
        self._sounds: deque[dict[str, float]] = deque(maxlen=SOUNDS_KEPT)
        self._print_count = self._sound_count = 0
        self._timeline = Timeline()
        self._arena = World(self._timeline, FLOORS[self._floor])
        self._layout = self._arena.layout()
        self._brick = Brick(Air(self._timeline))
        self._body = Body(self._arena, self._artifact.name, self._brick, BUG)
        self._brick.watch(self._note)
        self._brick.load(self._artifact)
        self._brick.press_run()

    def _note(self, happening: Happening) -> None:
        if isinstance(happening, Wrote):
            self._print_count += 1
            self._printed.append(happening.line)
            self._output(happening.line)
        elif isinstance(happening, Tone | Sound):
            self._sound_count += 1
            self._sounds.append({"serial": self._sound_count, **asdict(happening)})
        elif isinstance(happening, Faulted):
            self._tell(str(happening.error))
        elif isinstance(happening, Notice) and happening.is_warning:
            self._tell(f"warning: {happening.text}")

    def _step(self) -> None:
        self._timeline.sleep(FRAME * self._speed)
        self._publish()
        now = time.perf_counter()
        self._frame_due = max(self._frame_due + FRAME, now - FRAME)
        self._stopping.wait(max(0.0, self._frame_due - now))

    def _describe(self) -> dict[str, Any]:
        brick, floor = self._brick, self._arena.floor
        # Not through the sensors themselves: a look would use up some of their noise, and change the run.
        left, right = (raw_reading(floor.darkness(*eye.position), floor.lux) for eye in self._body.eyes)
        return {
            "run": self._runs,
            "target": self._artifact.target.value,
            "speed": self._speed,
            "floor": self._floor,
            "layout": self._layout,
            "arena": self._arena.snapshot(),
            "is_running": brick.is_running,
            "fault": brick.fault and str(brick.fault),
            "display": brick.display,
            "motors": [motor.percent for motor in brick.motors],
            "sensors": [round(left), self._body.is_pressed, round(right)],
            "printed": list(self._printed),
            "print_count": self._print_count,
            "sounds": list(self._sounds),
        }
