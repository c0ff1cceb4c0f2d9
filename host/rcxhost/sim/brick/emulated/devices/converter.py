"""The A/D converter."""

from collections.abc import Callable
from functools import partial

from rcxhost.sim.brick.emulated.devices.registers import Flags
from rcxhost.sim.brick.h8.cpu import Alarm, Cpu

RESULTS, CONTROL = 0xFFE0, 0xFFE8
DONE, INTERRUPT, START, SCAN, FAST = 0x80, 0x40, 0x20, 0x10, 0x08
VECTOR = 35
CHANNELS = 4  # Those of a scan. Each has a result, which it shares with the channel four further on.
SLOW_STATES, FAST_STATES = 266, 134


class Converter:
    """`sample` gives a channel's level, 0-1023. A scan takes all its samples at its end, and then repeats."""

    def __init__(self, cpu: Cpu, sample: Callable[[int], int]) -> None:
        self.results = [0] * CHANNELS
        self._cpu, self._sample = cpu, sample
        self._flags = Flags()
        self._control = 0
        self._low_half = 0  # Kept when the high byte is read.
        self._alarm = Alarm(cpu, self._finish)
        cpu.memory.connect(CONTROL, self.read_control, self.write_control)
        for index in range(CHANNELS):
            cpu.memory.connect(RESULTS + 2 * index, partial(self._read_high, index))
            cpu.memory.connect(RESULTS + 2 * index + 1, lambda: self._low_half)

    def read_control(self) -> int:
        return self._flags.read() | self._control

    def write_control(self, value: int) -> None:
        self._flags.write(value)
        was_running, self._control = self._control & START, value & ~DONE
        if not value & START:
            self._alarm.cancel()
        elif not was_running:
            self._begin()
        self._request()

    def reset(self) -> None:
        self._flags.value = 0
        self.results = [0] * CHANNELS
        self.write_control(0)

    def _channels(self) -> range:
        last = self._control & 7
        return range(last & CHANNELS if self._control & SCAN else last, last + 1)

    def _begin(self) -> None:
        self._alarm.set(
            self._cpu.now + len(self._channels()) * (FAST_STATES if self._control & FAST else SLOW_STATES)
        )

    def _finish(self) -> None:
        for channel in self._channels():
            self.results[channel % CHANNELS] = self._sample(channel)
        self._flags.value = DONE
        if self._control & SCAN:
            self._begin()
        else:
            self._control &= ~START
        self._request()

    def _request(self) -> None:
        self._cpu.request(VECTOR, bool(self._flags.value and self._control & INTERRUPT))

    def _read_high(self, index: int) -> int:
        self._low_half = self.results[index] << 6 & 0xFF
        return self.results[index] >> 2
