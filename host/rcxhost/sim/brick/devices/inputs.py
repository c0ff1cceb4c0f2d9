"""The sensor ports and the battery, as the ROM samples and converts them.

The ROM samples every 3 ms. An input that has not changed converts to the same value, so here a pushed
value is converted once, and a callable is asked only when the answer can matter.
"""

import math
from collections.abc import Callable
from enum import IntEnum

from rcxhost.sim.timeline import Timeline, Worker

Feed = int | Callable[[], int]

SAMPLE_MICROSECONDS = 3000
HIGHEST_RAW = 1023
TRUE_BELOW = 460
FALSE_ABOVE = 562
SLOPE_BITS = 0x1F
ROTATION_LEVELS = (1023, 833, 405, 595)  # Raw values of the four sixteenths that repeat, going forward.
QUARTER_STEPS = (0, 1, 0, -1)  # By the levels moved. A jump of two could have gone either way.
FRESH_BATTERY = 9000
MILLIVOLTS_PER_STEP = (43988, 1560)  # Of the battery's raw reading, as a fraction.


class SensorType(IntEnum):
    NONE = 0
    TOUCH = 1
    TEMPERATURE = 2
    LIGHT = 3
    ROTATION = 4


class SensorMode(IntEnum):
    RAW = 0x00
    BOOLEAN = 0x20
    EDGES = 0x40
    PULSES = 0x60
    PERCENT = 0x80
    CELSIUS = 0xA0
    FAHRENHEIT = 0xC0
    ANGLE = 0xE0


COUNTING_MODES = frozenset({SensorMode.EDGES, SensorMode.PULSES, SensorMode.ANGLE})


def wrap16(value: int) -> int:
    return ((value + 0x8000) & 0xFFFF) - 0x8000


def next_boolean(boolean: int, previous: int, raw: int, slope: int) -> int:
    if slope:
        return int(raw < previous) if abs(raw - previous) > slope else boolean
    return 1 if raw < TRUE_BELOW else 0 if raw > FALSE_ABOVE else boolean


# From which raw value each line holds, its slope and its offset, in thousandths of a degree.
TEMPERATURE_LINES = (
    (290, 261, 145_200),
    (340, 194, 123_000),
    (390, 144, 103_500),
    (478, 123, 93_600),
    (520, 107, 85_200),
    (790, 134, 106_600),
    (886, 175, 142_600),
)
COLDEST_RAW = 927


def _tenths_celsius(raw: int) -> int:
    raw = min(max(raw, TEMPERATURE_LINES[0][0]), COLDEST_RAW)
    _, slope, offset = max(line for line in TEMPERATURE_LINES if line[0] <= raw)
    return int((offset - slope * raw) / 100)


CONVERSIONS: dict[int, Callable[[int], int]] = {
    SensorMode.RAW: lambda raw: raw,
    SensorMode.PERCENT: lambda raw: min((HIGHEST_RAW - raw) * 25 // 156, 100),
    SensorMode.CELSIUS: _tenths_celsius,
    SensorMode.FAHRENHEIT: lambda raw: _tenths_celsius(raw) * 9 // 5 + 320,
}


class Input:
    """A value that the world either pushes or supplies on demand."""

    def __init__(self, before_change: Callable[[object], None]) -> None:
        self._before_change = before_change
        self._poll: Callable[[], None] | None = None
        self._sample = -1

    def poll(self) -> None:
        if self._poll is not None:
            self._poll()

    def refresh(self, microseconds: int) -> bool:
        """Ask the callable, if there is one and the ROM has sampled since. Says whether there is one."""
        if self._poll is None:
            return False
        sample = microseconds // SAMPLE_MICROSECONDS
        if sample != self._sample:
            self._sample = sample
            self._poll()
        return True

    def _connect(self, feed: Feed, take: Callable[[int], None]) -> None:
        if callable(feed):
            self._before_change(self)
            self._poll = lambda: take(feed())
            self._sample = -1
        else:
            self._poll = None
            take(feed)


class Battery(Input):
    def __init__(self, before_change: Callable[[object], None]) -> None:
        super().__init__(before_change)
        self.raw = 0
        self.before_sample: Callable[[], None] | None = None  # For firmware that keeps an average.
        self._take(FRESH_BATTERY)

    @property
    def is_polled(self) -> bool:
        return self._poll is not None

    def set(self, millivolts: Feed) -> None:
        self._connect(millivolts, self._take)
        if self.before_sample is not None and callable(millivolts):
            self.before_sample()

    def _take(self, millivolts: int) -> None:
        volts, steps = MILLIVOLTS_PER_STEP
        raw = min(max(round(millivolts * steps / volts), 0), HIGHEST_RAW)
        if raw != self.raw:
            if self.before_sample is not None:
                self.before_sample()
            self._before_change(self)
            self.raw = raw


class Sensor(Input):
    """One of the three ports. The world calls `set` or `set_rotation`; the rest is for the firmware."""

    def __init__(self, timeline: Timeline, before_change: Callable[[object], None]) -> None:
        super().__init__(before_change)
        self._timeline = timeline
        self._sampler = Worker(self._sample_between_events)
        self._position = 0
        self._is_absolute = False
        self.raw = HIGHEST_RAW
        self.boolean = 0
        self.count = 0
        self.jumps = 0  # Changes that were steeper than the mode's slope.
        self.type = 0
        self.mode = 0
        self.is_powered = False

    @property
    def value(self) -> int:
        mode = self.mode & ~SLOPE_BITS
        if mode in COUNTING_MODES:
            return self.count
        return self.boolean if mode == SensorMode.BOOLEAN else CONVERSIONS[mode](self.raw)

    @property
    def position(self) -> int | None:
        """A rotation sensor's axle, in sixteenths, if the world gives that and not a raw value."""
        return self._position if self._is_absolute else None

    def set(self, raw: Feed) -> None:
        """Hold the port at a raw value, 0-1023, or have a callable supply it."""
        self._is_absolute = False
        self._connect(raw, self._take_raw)
        self._start_sampling()

    def set_rotation(self, sixteenths: Feed) -> None:
        """Put a rotation sensor's axle at a position. No step is missed, however far it has turned."""
        self._is_absolute = True
        self._connect(sixteenths, self._take_position)

    def configure(self, kind: int, mode: int) -> None:
        self.type = kind
        self.set_mode(mode)
        self.set_count(0)

    def set_mode(self, mode: int) -> None:
        self.poll()
        self.mode = mode
        self._start_sampling()

    def set_count(self, count: int) -> None:
        self.poll()
        self.count = count

    def _has_memory(self) -> bool:
        """Whether the value depends on samples that nobody read."""
        return bool(self.mode & SLOPE_BITS) or (self.mode in COUNTING_MODES and not self._is_absolute)

    def _start_sampling(self) -> None:
        if self._poll is not None and self._has_memory():
            self._timeline.employ(self._sampler, self._timeline.now())

    def _sample_between_events(self, horizon: float) -> float:
        if self._poll is None or not self._has_memory():
            return math.inf
        self._poll()
        return horizon

    def _take_position(self, position: int) -> None:
        if position != self._position:
            self._before_change(self)
            if self.mode & ~SLOPE_BITS == SensorMode.ANGLE:
                self.count = wrap16(self.count + position - self._position)
            self._position = position
            self._take_raw(ROTATION_LEVELS[position % len(ROTATION_LEVELS)])

    def _take_raw(self, raw: int) -> None:
        raw = 0 if raw < 0 else HIGHEST_RAW if raw > HIGHEST_RAW else int(raw)
        if raw == self.raw:
            return
        self._before_change(self)
        previous, self.raw = self.raw, raw
        mode, slope = self.mode & ~SLOPE_BITS, self.mode & SLOPE_BITS
        self.jumps += 0 < slope < abs(raw - previous)
        boolean = next_boolean(self.boolean, previous, raw, slope)
        if mode == SensorMode.ANGLE and not self._is_absolute:
            self.count = wrap16(self.count + QUARTER_STEPS[(_level(raw) - _level(previous)) % 4])
        elif boolean != self.boolean and (
            mode == SensorMode.EDGES or (mode == SensorMode.PULSES and not boolean)
        ):
            self.count = wrap16(self.count + 1)
        self.boolean = boolean


def _level(raw: int) -> int:
    return min(range(len(ROTATION_LEVELS)), key=lambda index: abs(ROTATION_LEVELS[index] - raw))
