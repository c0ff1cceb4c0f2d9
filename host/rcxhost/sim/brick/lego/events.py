"""The sixteen events that a program can define, on sensors, timers, counters and messages."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from enum import IntEnum
from typing import NamedTuple

from rcxc.formats import limits
from rcxc.ir.nodes import INT_MAX, INT_MIN
from rcxhost.sim.brick.vm.processor import MILLISECOND

SHORTEST_CLICK = 50 * MILLISECOND


class Sample(NamedTuple):
    value: int = 0
    boolean: int = 0
    jumps: int = 0  # How often a sensor's raw value has changed by more than its slope.


Reading = Callable[[], Sample]


class EventType(IntEnum):
    PRESSED = 0
    RELEASED = 1
    PULSE = 2
    EDGE = 3
    FAST_CHANGE = 7
    LOW = 8
    NORMAL = 9
    HIGH = 10
    CLICK = 11
    DOUBLE_CLICK = 12
    MESSAGE = 14
    NONE = 16


class Level(IntEnum):
    LOW = 0
    NORMAL = 1
    HIGH = 2
    UNKNOWN = 3


@dataclass(slots=True)
class Event:
    type: int = EventType.NONE
    lower: int = INT_MIN
    upper: int = INT_MAX
    hysteresis: int = 0
    click_time: int = 0  # The longest that a click may last, in 10 ms.
    clicks: int = 0
    level: int = Level.UNKNOWN
    sample: Sample = field(default_factory=Sample)
    rose_at: int | None = None
    clicked_at: int | None = None

    def fires(self, new: Sample, now: int) -> bool:
        """Take a new sample."""
        old_level, old = self.level, self.sample
        self.level, self.sample = self._level_of(new.value), new
        if old_level == Level.UNKNOWN or (new, self.level) == (old, old_level):
            return False
        clicks = self._count_clicks(old_level, now)
        match self.type:
            case EventType.PRESSED:
                return new.boolean > old.boolean
            case EventType.RELEASED | EventType.PULSE:
                return new.boolean < old.boolean
            case EventType.EDGE:
                return new.boolean != old.boolean
            case EventType.FAST_CHANGE:
                return new.jumps != old.jumps
            case EventType.LOW | EventType.NORMAL | EventType.HIGH:
                return old_level != self.level == self.type - EventType.LOW
            case EventType.CLICK:
                return clicks > 0
            case EventType.DOUBLE_CLICK:
                return clicks == 2
        return False

    def _level_of(self, value: int) -> Level:
        if value > self.upper - self.hysteresis * (self.level == Level.HIGH):
            return Level.HIGH
        return Level.LOW if value < self.lower + self.hysteresis * (self.level == Level.LOW) else Level.NORMAL

    def _count_clicks(self, old_level: int, now: int) -> int:
        """1 if this reading ends a brief rise, and 2 if that closely followed another."""
        if old_level != self.level == Level.HIGH:
            self.rose_at = now
        if self.level != Level.LOW or self.rose_at is None:
            return 0
        rose_at, self.rose_at = self.rose_at, None
        longest = self.click_time * limits.TICK_MS * MILLISECOND
        if not SHORTEST_CLICK <= now - rose_at <= longest:
            return 0
        self.clicks = (self.clicks + 1) & INT_MAX
        is_double = self.clicked_at is not None and rose_at - self.clicked_at <= longest
        self.clicked_at = None if is_double else now
        return 1 + is_double


class Events:
    def __init__(self) -> None:
        self.all = [Event() for _ in range(limits.EVENTS)]
        self.readings: dict[int, Reading] = {}  # Of those that are defined.
        self.raised = 0  # By a bytecode or a message, since the last check.

    def define(self, number: int, reading: Reading | None, kind: int) -> None:
        self.readings.pop(number, None)
        if number < limits.EVENTS:
            event = self.all[number]
            event.type, event.level = kind, Level.UNKNOWN
            if reading is not None and kind != EventType.NONE:
                self.readings[number] = reading

    def clear(self) -> None:
        self.all[:] = [Event() for _ in range(limits.EVENTS)]
        self.readings.clear()

    def calibrate(self, number: int, upper: int, lower: int, hysteresis: int) -> None:
        """Set the limits in percent of the present reading."""
        if number in self.readings:
            event, value = self.all[number], self.readings[number]().value
            event.upper = min(value + abs(value) * upper // 100, INT_MAX)
            event.lower = max(value - abs(value) * lower // 100, INT_MIN)
            event.hysteresis = min(abs(value) * hysteresis // 100, INT_MAX)
            event.level = Level.UNKNOWN

    def message_came(self) -> None:
        self.raised |= sum(
            1 << number for number in self.readings if self.all[number].type == EventType.MESSAGE
        )

    def check(self, now: int) -> int:
        """The mask of the events that have happened since the last check."""
        fired, self.raised = self.raised, 0
        for number, reading in self.readings.items():
            fired |= self.all[number].fires(reading(), now) << number
        return fired

    def state(self) -> object:
        return self.raised, [astuple(self.all[number]) for number in self.readings]
