"""The motor latch. Programs pulse it, and the world sees the mean as one of LEGO's eight levels."""

from functools import partial

from rcx._ports import MotorMode
from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.emulated.layout import MILLISECOND, MOTOR_LATCH
from rcxhost.sim.brick.h8.cpu import NEVER, Alarm, Cpu
from rcxhost.sim.brick.happenings import BRAKING, COASTING, POWER_LEVELS, MotorState

SHIFTS = (6, 2, 0)
MODES = (MotorMode.COAST, MotorMode.REVERSE, MotorMode.FORWARD, MotorMode.BRAKE)  # By a motor's two bits.
WINDOW = POWER_LEVELS * MILLISECOND
BRAKE_WINDOW = MILLISECOND // 4


class _Meter:
    """Measures one motor's duty over windows, for as long as its bits keep changing."""

    def __init__(self, cpu: Cpu, hardware: Hardware, motor: int) -> None:
        self.mode = MotorMode.COAST  # Of the bits at this moment.
        self.alarm = Alarm(cpu, self._conclude)
        self._cpu, self._drive = cpu, partial(hardware.drive, motor)
        self._pulse = MotorMode.COAST  # The last mode that was not coasting.
        self._start = self._changed_at = self._driven = 0
        self._previous: MotorState | None = None  # None in a window that began with a change.

    def change(self, mode: MotorMode) -> None:
        self._count()
        self.mode = mode
        if self.alarm.due == NEVER or mode not in (MotorMode.COAST, self._pulse):
            self._pulse, self._previous = self._pulse if mode is MotorMode.COAST else mode, None
            self._begin(BRAKE_WINDOW if mode is MotorMode.BRAKE else WINDOW)

    def _count(self) -> None:
        if self.mode is not MotorMode.COAST:
            self._driven += self._cpu.now - self._changed_at
        self._changed_at = self._cpu.now

    def _begin(self, window: int) -> None:
        self._start = self._changed_at = self._cpu.now
        self._driven = 0
        self.alarm.set(self._start + window)

    def _conclude(self) -> None:
        is_steady = self._changed_at == self._start
        self._count()
        eighths = round(POWER_LEVELS * self._driven / (self._cpu.now - self._start))
        if not self._driven or (not eighths and self._previous is None):
            state = COASTING
        else:
            state = (
                BRAKING if self._pulse is MotorMode.BRAKE else MotorState(self._pulse, max(eighths - 1, 0))
            )
        # A window that straddles a change of power would show a level that was never meant.
        if is_steady or self._previous in (None, state):
            self._drive(state)
        self._previous = state
        if not is_steady:
            self._begin(WINDOW)


class MotorLatch:
    def __init__(self, cpu: Cpu, hardware: Hardware) -> None:
        self.value = 0
        self._memory, self._hardware = cpu.memory, hardware
        self._meters = [_Meter(cpu, hardware, motor) for motor in range(len(SHIFTS))]
        self._is_measured = True
        for addresses in MOTOR_LATCH:
            cpu.memory.watch(addresses, self._written)

    def take_over(self) -> None:
        """Stop measuring: whoever pulses the latch will tell the hardware what it means, without delay."""
        self._is_measured, self.value = False, 0
        for meter in self._meters:
            meter.alarm.cancel()
            meter.mode = MotorMode.COAST
        self._hardware.drive_all(COASTING)

    def hand_back(self) -> None:
        """Let the motors coast, and measure again."""
        self.take_over()
        self._is_measured = True

    def _written(self, address: int) -> None:
        value = self._memory.byte(address)
        if value != self.value and self._is_measured:
            self.value = value
            for meter, shift in zip(self._meters, SHIFTS, strict=True):
                if (mode := MODES[value >> shift & 3]) is not meter.mode:
                    meter.change(mode)
