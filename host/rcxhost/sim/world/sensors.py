"""The sensors on a body, and the ports that they share."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from rcxhost.sim.brick.devices.inputs import HIGHEST_RAW, Sensor
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world.light import facing_reading
from rcxhost.sim.world.plan import BumperMount, EyeMount
from rcxhost.sim.world.shapes import Point
from rcxhost.sim.world.wheels import Shaft

if TYPE_CHECKING:
    from rcxhost.sim.world.body import Body

NOISE, MOST_BIAS = 1.0, 2.0  # Of a light sensor's raw reading.
BUMPER_SECONDS = 0.15  # Its rubber band takes so long to open it again.
STEPS_PER_TURN = 16
HOOD_SHADE = 0.9


class Eye:
    def __init__(self, body: "Body", mount: EyeMount) -> None:
        self.mount = mount
        self._body, self._world = body, body.world
        self._random = body.world.random(f"{body.name} {mount.name}")
        self._bias = self._random.uniform(-MOST_BIAS, MOST_BIAS)

    @property
    def position(self) -> Point:
        return self._body.pose.offset(self.mount.ahead, self.mount.left)

    def look(self) -> float:
        """The reading without noise. Unlike `read`, this does not change the run."""
        body, world = self._body, self._world
        if self.mount.facing is not None:
            lux = world.lux_at(self.position, body.pose.heading + self.mount.facing, body)
            return facing_reading(lux - self.mount.is_hooded * HOOD_SHADE * world.lighting.lux)
        # Held in the air, the sensor gets none of its own light back.
        return world.lighting.reading(1.0 if body.lifted else world.floor.darkness(*self.position))

    def read(self) -> int:
        return round(self.look() + self._random.gauss(self._bias, NOISE))


class Switch:
    """A touch sensor that several things can hold closed at once."""

    def __init__(
        self, port: "SensorPort", mount: BumperMount, timeline: Timeline, on_press: Callable[[], None]
    ) -> None:
        self._on_press = on_press
        self.mount = mount
        self._port, self._timeline = port, timeline
        self._holds = 0
        self._is_touched = False

    @property
    def closed(self) -> bool:
        return self._holds > 0

    def hold(self) -> None:
        was_open = not any(switch.closed for switch in self._port.switches)
        self._holds += 1
        self._port.connect()
        if was_open:
            self._on_press()

    def release(self, after: float = BUMPER_SECONDS) -> None:
        self._timeline.call_later(after, self._let_go)

    def feel(self, bearings: list[float]) -> None:
        """These are all the places on the rim that something touches just now."""
        _, facing, arc, _ = self.mount
        is_touched = arc > 0 and any(abs(math.remainder(at - facing, math.tau)) <= arc / 2 for at in bearings)
        if is_touched != self._is_touched:
            self._is_touched = is_touched
            self.hold() if is_touched else self.release()

    def _let_go(self) -> None:
        self._holds -= 1
        self._port.connect()


class Encoder:
    def __init__(self, shaft: Shaft, gearing: float, timeline: Timeline) -> None:
        self._shaft, self._steps_per_turn, self._timeline = shaft, gearing * STEPS_PER_TURN, timeline

    def read(self) -> int:
        return round(self._shaft.turns(self._timeline.now()) * self._steps_per_turn)


class SensorPort:
    """All that is plugged into one port. A rotation sensor has it alone."""

    def __init__(self, sensor: Sensor) -> None:
        self.eye: Eye | None = None
        self.encoder: Encoder | None = None
        self.switches: list[Switch] = []
        self._sensor = sensor
        self._held: int | None = None

    def hold(self, raw: int | None) -> None:
        """Read this whatever the body senses, or with None what it senses again."""
        self._held = raw
        self._sensor.set(HIGHEST_RAW if raw is None else raw)
        self.connect()

    def connect(self) -> None:
        if self._held is not None:
            return
        if self.encoder:
            self._sensor.set_rotation(self.encoder.read)
        elif self.eye:
            self._sensor.set(self._read_stack if self.switches else self.eye.read)
        elif self.switches:
            self._sensor.set(self._with_switches(HIGHEST_RAW))

    def view(self) -> tuple[str, int | bool]:
        """What the port is, and what it reads, for the page."""
        if self.encoder:
            return "steps", self.encoder.read()
        if self.eye or len(self.switches) > 1:
            return "raw", self._with_switches(self.eye.look() if self.eye else HIGHEST_RAW)
        return ("touch", self.switches[0].closed) if self.switches else ("empty", HIGHEST_RAW)

    def _read_stack(self) -> int:
        assert self.eye is not None
        return self._with_switches(self.eye.read())

    def _with_switches(self, raw: float) -> int:
        """Stacked sensors are resistors in parallel, so their conductances add up."""
        conductance = sum(HIGHEST_RAW / each.mount.raw - 1 for each in self.switches if each.closed)
        return round(raw / (1 + conductance * raw / HIGHEST_RAW))
