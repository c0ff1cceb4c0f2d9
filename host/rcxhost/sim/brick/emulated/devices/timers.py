"""The 16-bit timer, the two 8-bit timers and the watchdog. A count is worked out only when it matters."""

from collections.abc import Callable
from functools import partial

from rcxhost.sim.brick.emulated.devices.registers import Flags, Register
from rcxhost.sim.brick.h8.cpu import NEVER, NMI, Alarm, Cpu

STOPPED = 0  # As a divider. Nothing drives the pins for an external clock.
A, B = 0, 1


class Counter:
    """Counts up, and sets a flag as it leaves each of its two compare values, and as it overflows.

    Call `catch_up` before a change of any attribute, and `plan` after it.
    """

    def __init__(
        self, cpu: Cpu, top: int, flag_bits: tuple[int, int, int], vectors: tuple[int, int, int]
    ) -> None:
        self._cpu = cpu
        self._top = top
        self._sources = list(zip(flag_bits, vectors, strict=True))
        self._alarm = Alarm(cpu, self._ring)
        self._counted_at = cpu.now
        self.flags = Flags()
        self.count = self.enabled = 0  # `enabled` has the flags that interrupt.
        self._requested = 0
        self.divider = STOPPED
        self.compare = [top, top]
        self.cleared_by: int | None = None
        self._coming: list[tuple[int, int]] = []  # When each flag is next set, with its bit.
        self._quiet_until = NEVER  # The first of those times.

    @property
    def period(self) -> int:
        """In counts."""
        return 1 + (self._top if self.cleared_by is None else self.compare[self.cleared_by])

    def catch_up(self) -> None:
        now = self._cpu.now
        steps = now // self.divider - self._counted_at // self.divider if self.divider else 0
        self._counted_at = now
        if steps > 0:
            period = self.period
            for due, bit in self._coming:
                if due <= now:
                    self.flags.value |= bit
            count = self.count + steps
            if self.count < period:
                count %= period
            elif count > self._top:  # It had missed its compare value, and went the long way round.
                count = (count - self._top - 1) % period
            self.count = count

    def plan(self) -> None:
        period, divider, ring_at = self.period, self.divider, NEVER
        self._coming, self._quiet_until = [], NEVER
        for (bit, _), value in zip(self._sources, (*self.compare, self._top), strict=True):
            if bit and divider and (value < period or period <= self.count <= value):
                due = (self._counted_at // divider + self._steps_past(value, period)) * divider
                self._coming.append((due, bit))
                if due < self._quiet_until:
                    self._quiet_until = due
                if due < ring_at and self.enabled & bit:
                    ring_at = due
        self._alarm.set(ring_at)
        self._update_requests()

    def read_count(self) -> int:
        self._ring()
        return self.count

    def read_flags(self) -> int:
        if self._cpu.now >= self._quiet_until:
            self._ring()
        return self.flags.read()

    def write_flags(self, value: int) -> None:
        if self._cpu.now >= self._quiet_until:
            self._ring()
        self.flags.write(value)
        self._update_requests()

    def change(self, action: Callable[[], object]) -> None:
        self.catch_up()
        action()
        self.plan()

    def set_count(self, count: int) -> None:
        self.change(partial(setattr, self, "count", count))

    def acknowledge(self, bit: int) -> None:
        """Clear a flag as a handler does. The next alarm stays as it is."""
        self.flags.value &= ~bit
        self._update_requests()

    def reset(self) -> None:
        self.divider, self.cleared_by = STOPPED, None
        self.count = self.enabled = self.flags.value = 0
        self.compare = [self._top, self._top]
        self.plan()

    def _ring(self) -> None:
        self.catch_up()
        self.plan()

    def _update_requests(self) -> None:
        active = self.flags.value & self.enabled
        changed, self._requested = active ^ self._requested, active
        for bit, vector in self._sources:
            if changed & bit:
                self._cpu.request(vector, bool(active & bit))

    def _steps_past(self, value: int, period: int) -> int:
        """For a value that the count will reach."""
        if self.count < period:
            return (value - self.count) % period + 1
        if value >= self.count:
            return value - self.count + 1
        return self._top + 1 - self.count + value + 1


class LongTimer:
    """The 16-bit free-running timer. Nothing drives its capture pins."""

    ENABLE, STATUS, COUNT, COMPARE, CONTROL, OUTPUT_CONTROL = 0xFF90, 0xFF91, 0xFF92, 0xFF94, 0xFF96, 0xFF97
    COMPARE_A = 0x08  # In both `ENABLE` and `STATUS`.
    CLEAR_ON_A = 0x01
    _DIVIDERS = (2, 8, 32, STOPPED)

    def __init__(self, cpu: Cpu) -> None:
        memory = cpu.memory
        counter = self.counter = Counter(cpu, 0xFFFF, (self.COMPARE_A, 0x04, 0x02), (16, 17, 18))
        self._other_half = 0  # The bus has 8 bits, so a word passes through this.
        update = partial(counter.change, self._configure)
        self._enable = Register(memory, self.ENABLE, update)
        self._control = Register(memory, self.CONTROL, update)
        self._output_control = Register(memory, self.OUTPUT_CONTROL)
        memory.connect(
            self.STATUS, lambda: counter.read_flags() | (counter.cleared_by == A), self._write_status
        )
        hold = partial(setattr, self, "_other_half")
        memory.connect(self.COUNT, self._read_count, hold)
        memory.connect(
            self.COUNT + 1,
            lambda: self._other_half,
            lambda low: counter.set_count(self._other_half << 8 | low),
        )
        memory.connect(self.COMPARE, lambda: counter.compare[self._chosen] >> 8, hold)
        memory.connect(self.COMPARE + 1, lambda: counter.compare[self._chosen] & 0xFF, self._write_compare)
        update()

    def reset(self) -> None:
        self.counter.reset()
        for register in (self._enable, self._control, self._output_control):
            register.reset()

    @property
    def _chosen(self) -> int:
        return self._output_control.value >> 4 & 1

    def _configure(self) -> None:
        self.counter.enabled = self._enable.value
        self.counter.divider = self._DIVIDERS[self._control.value & 3]

    def _read_count(self) -> int:
        high, self._other_half = divmod(self.counter.read_count(), 0x100)
        return high

    def _write_status(self, value: int) -> None:
        self.counter.write_flags(value)
        if (cleared_by := A if value & self.CLEAR_ON_A else None) != self.counter.cleared_by:
            self.counter.change(partial(setattr, self.counter, "cleared_by", cleared_by))

    def _write_compare(self, low: int) -> None:
        self.counter.catch_up()
        self.counter.compare[self._chosen] = self._other_half << 8 | low
        self.counter.plan()


class ShortTimer:
    """An 8-bit timer. Its pin is seen as a wave of some period, not edge by edge."""

    CONTROL, STATUS, COMPARE_A, COMPARE_B, COUNT = range(5)  # From its address.
    _ADDRESSES = (0xFFC8, 0xFFD0)
    # By the clock's choice, and then by the timer's bit of the shared register.
    _DIVIDERS = (((8, 2), (64, 32), (1024, 256)), ((8, 2), (64, 128), (1024, 2048)))
    _LOW, _HIGH, _TOGGLE = 1, 2, 3

    def __init__(self, cpu: Cpu, number: int, clock_choice: Register) -> None:
        memory, vector = cpu.memory, 19 + 3 * number
        address = self.address = self._ADDRESSES[number]
        counter = self._counter = Counter(cpu, 0xFF, (0x40, 0x80, 0x20), (vector, vector + 1, vector + 2))
        self.listeners: list[Callable[[], object]] = []
        self._number, self._clock_choice = number, clock_choice
        self._outputs = 0
        self._control = Register(memory, address + self.CONTROL, self._update)
        self._compare = [
            Register(memory, address + offset, self._update, initial=0xFF)
            for offset in (self.COMPARE_A, self.COMPARE_B)
        ]
        clock_choice.listeners.append(self._update)
        memory.connect(
            address + self.STATUS, lambda: counter.read_flags() | 0x10 | self._outputs, self._set_status
        )
        memory.connect(address + self.COUNT, counter.read_count, counter.set_count)

    @property
    def wave_period(self) -> int | None:
        """In states, or None while the pin is still."""
        counter = self._counter
        period = counter.period
        on_a, on_b = (
            self._outputs >> 2 * which & 3 if counter.compare[which] < period else 0 for which in (A, B)
        )
        if not counter.divider or not (
            self._TOGGLE in (on_a, on_b) or {on_a, on_b} == {self._LOW, self._HIGH}
        ):
            return None
        return period * counter.divider * (1 if on_a and on_b else 2)

    def reset(self) -> None:
        self._counter.reset()
        self._outputs = 0
        for register in (self._control, *self._compare):
            register.reset()

    def _set_status(self, value: int) -> None:
        self._counter.catch_up()
        self._counter.flags.write(value)
        self._outputs = value & 0xF
        self._update()

    def _update(self) -> None:
        counter, control = self._counter, self._control.value
        counter.catch_up()
        clock, is_other = control & 7, self._clock_choice.value >> self._number & 1
        counter.divider = self._DIVIDERS[self._number][clock - 1][is_other] if 1 <= clock <= 3 else STOPPED
        counter.cleared_by = (None, A, B, None)[control >> 3 & 3]
        counter.enabled = control
        counter.compare = [register.value for register in self._compare]
        counter.plan()
        for listener in self.listeners:
            listener()


class Watchdog:
    """An interval timer, or one that answers an overflow with an NMI or a reset."""

    ADDRESS = 0xFFA8
    _OVERFLOW, _IS_WATCHDOG, _IS_ON, _RESETS = 0x80, 0x40, 0x20, 0x08
    _STATUS_KEY, _COUNT_KEY = 0xA5, 0x5A  # A write is a word, whose high byte says what it is for.
    _DIVIDERS = (2, 32, 64, 128, 256, 512, 2048, 4096)

    def __init__(self, cpu: Cpu, reset_chip: Callable[[], None]) -> None:
        self._cpu, self._reset_chip = cpu, reset_chip
        counter = self._counter = Counter(cpu, 0xFF, (0, 0, self._OVERFLOW), (0, 0, 36))
        self._bite = Alarm(cpu, self._overflow)
        self._control = self._key = 0
        cpu.memory.connect(
            self.ADDRESS, lambda: counter.read_flags() | self._control, partial(setattr, self, "_key")
        )
        cpu.memory.connect(self.ADDRESS + 1, counter.read_count, self._write)

    def reset(self) -> None:
        self._counter.reset()
        self._control = 0
        self._bite.cancel()

    def _write(self, value: int) -> None:
        counter = self._counter
        counter.catch_up()
        if self._key == self._STATUS_KEY:
            counter.flags.write(value)
            self._control = value & ~self._OVERFLOW
        elif self._key == self._COUNT_KEY:
            counter.count = value
        self._key = 0
        counter.divider = self._DIVIDERS[self._control & 7] if self._control & self._IS_ON else STOPPED
        counter.count = counter.count if counter.divider else 0
        counter.enabled = 0 if self._control & self._IS_WATCHDOG else self._OVERFLOW
        counter.plan()
        self._arm()

    def _arm(self) -> None:
        divider = self._counter.divider
        if divider and self._control & self._IS_WATCHDOG:
            self._bite.set((self._cpu.now // divider + 0x100 - self._counter.read_count()) * divider)
        else:
            self._bite.cancel()

    def _overflow(self) -> None:
        if self._control & self._RESETS:
            self._reset_chip()
        else:
            self._cpu.pulse(NMI)
            self._arm()
