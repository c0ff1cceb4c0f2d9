"""The parts of a brick that firmware works with."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import replace
from enum import IntEnum
from functools import partial

from rcxc.errors import UserError
from rcxc.output import Assignment, Catalogue, Line, Transcript
from rcxhost.sim.air import Air, Position
from rcxhost.sim.brick.devices.infrared import Infrared
from rcxhost.sim.brick.devices.inputs import Battery, Sensor
from rcxhost.sim.brick.happenings import (
    COASTING,
    Ended,
    Faulted,
    Happening,
    MotorChanged,
    MotorState,
    Notice,
    OnDisplay,
    Printed,
    Shown,
    Sound,
    Started,
    Tone,
    Traced,
    Wrote,
)
from rcxhost.sim.brick.vm.processor import SECOND, Processor
from rcxhost.sim.timeline import Appointment

PORTS = 3
SOUND_QUEUE = 8
SOUND_SECONDS = (0.1, 0.4, 0.8, 0.8, 0.6, 0.4)


class SystemSound(IntEnum):
    CLICK = 0
    TWO_BEEPS = 1
    SWEEP_DOWN = 2
    SWEEP_UP = 3
    BUZZ = 4
    QUICK_SWEEP_UP = 5


class Hardware:
    """A program runs a little ahead of the timeline, so what it does is booked for its true moment."""

    def __init__(self, air: Air, name: str, position: Position | None, take: Callable[[bytes], None]) -> None:
        self.timeline = air.timeline
        self.chance = self.timeline.random(f"brick {len(air.stations)}")
        self.processor: Processor | None = None
        self.clock: Callable[[], float | None] | None = None  # An emulated processor's time, while it runs.
        self.infrared = Infrared(air, name, position, take)
        self.sensors = tuple(Sensor(self.timeline, self.before_change) for _ in range(PORTS))
        self.battery = Battery(self.before_change)
        self.speaker = Speaker(self)
        self.watchers: list[Callable[[Happening], object]] = []
        self.switched_on_at = self.timeline.now()
        self.shown: OnDisplay = None
        self.catalogue: Catalogue | None = None  # Of the program, if its source is known.
        self._transcript = Transcript(None)
        self.tears_clock = False
        self.is_beeping = False  # An emulated processor drives the speaker.
        # These three are as the world sees them.
        self.motors = [COASTING] * PORTS
        self.fault: UserError | None = None
        self.endings_to_come = 0
        self._driven = [COASTING] * PORTS
        self._last_booked = 0.0
        self._warnings: set[str] = set()

    @property
    def now(self) -> float:
        processor = self.processor
        if processor is not None and processor.is_executing:
            return processor.now / SECOND
        return (self.clock and self.clock()) or max(self.timeline.now(), self._last_booked)

    def before_change(self, source: object) -> None:
        if self.processor is not None:
            self.processor.before_change(source)

    def act(self) -> None:
        if self.processor is not None and self.processor.is_executing:
            self.processor.act()

    def interrupt(self) -> None:
        if self.processor is not None:
            self.processor.interrupt()

    def log(self, value: int | float, origin: Hashable) -> None:
        """The program has logged a number."""
        for each in self._transcript.take(value, origin):
            if isinstance(each, Line | Assignment):
                self.tell(Traced(self.now, each))
            else:
                self.tell(Wrote(self.now, each) if isinstance(each, str) else Printed(self.now, each))
        self.act()

    def end_line(self, time: float) -> None:
        for line in self._transcript.finish():
            self.tell(Wrote(time, line))

    def tell(self, happening: Happening) -> None:
        if isinstance(happening, Started | Ended | Faulted):
            self.end_line(happening.time)
            self._transcript = Transcript(self.catalogue if isinstance(happening, Started) else None)
        self._last_booked = happening.time
        self.endings_to_come += isinstance(happening, Ended)
        self.timeline.call_at(happening.time, partial(self.announce, happening))
        self.act()

    def announce(self, happening: Happening) -> None:
        if isinstance(happening, MotorChanged):
            self.motors[happening.motor] = happening.state
        elif isinstance(happening, Ended):
            self.endings_to_come -= 1
        elif isinstance(happening, Faulted):
            self.fault = happening.error
        if lead := self.timeline.lead:
            happening = replace(happening, time=happening.time - lead)
        for watcher in self.watchers:
            watcher(happening)

    def say(self, text: str) -> None:
        self.tell(Notice(self.now, text))

    def warn_once(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            self.tell(Notice(self.now, text, is_warning=True))

    def drive(self, motor: int, state: MotorState) -> None:
        if state != self._driven[motor]:
            self._driven[motor] = state
            self.tell(MotorChanged(self.now, motor, state))

    def drive_all(self, state: MotorState) -> None:
        for motor in range(PORTS):
            self.drive(motor, state)

    def show(self, value: OnDisplay) -> None:
        if value != self.shown:
            self.shown = value
            self.tell(Shown(self.now, value))


class Speaker:
    """Plays one sound after another. What does not fit its queue is lost."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self._queue: deque[tuple[float, Appointment]] = deque()  # Each with its end.

    @property
    def is_playing(self) -> bool:
        return self._free_at() > self._hardware.now

    def tone(self, hertz: int, hundredths: int) -> None:
        self._play(Tone(self._free_at(), hertz, hundredths / 100), hundredths / 100)

    def sound(self, number: int) -> None:
        if 0 <= number < len(SOUND_SECONDS):
            self._play(Sound(self._free_at(), number), SOUND_SECONDS[number])

    def clear(self) -> None:
        self._free_at()
        # The first has begun, though its news may still be on the way.
        for _, appointment in list(self._queue)[1:]:
            appointment.cancel()
        if self._queue:
            self._queue.clear()
            self._hardware.act()

    def _free_at(self) -> float:
        now = self._hardware.now
        while self._queue and self._queue[0][0] <= now:
            self._queue.popleft()
        return self._queue[-1][0] if self._queue else now

    def _play(self, happening: Happening, seconds: float) -> None:
        hardware = self._hardware
        if len(self._queue) <= SOUND_QUEUE:
            appointment = hardware.timeline.call_at(happening.time, partial(hardware.announce, happening))
            self._queue.append((happening.time + seconds, appointment))
        hardware.act()
