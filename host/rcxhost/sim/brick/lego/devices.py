"""How LEGO's firmware drives the motors, sends over infrared, and looks after the battery."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from rcx._ports import MotorMode
from rcxc.formats import limits
from rcxc.formats.opcodes import ALL_MOTORS, FULL_POWER, SERIAL_LINE, SERIAL_PACKET, Drive, Turn
from rcxhost.link.packets import FAST_WITH_PARITY, HEADER, frame
from rcxhost.sim.brick.devices.hardware import PORTS, Hardware
from rcxhost.sim.brick.devices.inputs import FRESH_BATTERY, MILLIVOLTS_PER_STEP
from rcxhost.sim.brick.happenings import BRAKING, COASTING, MotorState, Notice, Sent
from rcxhost.sim.timeline import Appointment

FORWARD_BIT = 0x08
WITH_HEADER, WITH_COMPLEMENTS, WITH_SUM = 1, 2, 4  # The serial packet's flags.
AT_4800_BAUD = 1
BATTERY_SAMPLES = 32
BATTERY_PERIOD = 4.2


@dataclass(slots=True)
class Setting:
    drive: int
    is_forward: bool = True
    power: int = FULL_POWER

    @property
    def status(self) -> int:
        return self.drive | FORWARD_BIT * self.is_forward | self.power


MOTORS_IN = [[motor for motor in range(PORTS) if mask >> motor & 1] for mask in range(ALL_MOTORS + 1)]


class Motors:
    """Each motor has a setting of its own, and a global one that can disable, invert or limit it."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self.own = [Setting(Drive.BRAKE) for _ in range(PORTS)]
        self.overall = [Setting(Drive.ON) for _ in range(PORTS)]
        self.is_starved = False
        self._reversing: set[int] = set()
        self._pause: Appointment | None = None

    def set_drive(self, settings: list[Setting], operand: int) -> None:
        drive = Drive.ON if operand & Drive.ON else operand & Drive.BRAKE
        for motor in MOTORS_IN[operand & ALL_MOTORS]:
            if settings[motor].drive != drive:
                settings[motor].drive = drive
                self._changed(motor)
        self._end_pause()

    def set_power(self, settings: list[Setting], mask: int, power: int) -> None:
        power = int(min(max(power, 0), FULL_POWER))
        for motor in MOTORS_IN[mask & ALL_MOTORS]:
            if settings[motor].power != power:
                settings[motor].power = power
                self._changed(motor)
        self._end_pause()

    def set_direction(self, settings: list[Setting], operand: int) -> None:
        reversing = set()
        for motor in MOTORS_IN[operand & ALL_MOTORS]:
            setting = settings[motor]
            forward = bool(operand & Turn.FORWARD) or (bool(operand & Turn.FLIP) and not setting.is_forward)
            if forward != setting.is_forward:
                setting.is_forward = forward
                self._hardware.act()
                if self._state(motor).duty:
                    reversing.add(motor)
        self._reversing -= reversing
        self._end_pause()
        if reversing:
            self._reversing = reversing
            for motor in sorted(reversing):
                self._hardware.drive(motor, BRAKING)
            end = self._hardware.now + limits.REVERSING_PAUSE_MS / 1000
            self._pause = self._hardware.timeline.call_at(end, self._pause_is_over)

    def brake_all(self) -> None:
        self.set_drive(self.own, Drive.BRAKE | ALL_MOTORS)

    def refresh(self) -> None:
        for motor in range(PORTS):
            self._changed(motor)

    def _changed(self, motor: int) -> None:
        self._hardware.act()
        self._hardware.drive(motor, self._state(motor))

    def _pause_is_over(self) -> None:
        self._hardware.interrupt()
        self._end_pause()

    def _end_pause(self) -> None:
        """Any further motor bytecode ends the braking that comes before a reversal."""
        if self._pause is not None:
            self._pause.cancel()
            self._pause = None
            for motor in sorted(self._reversing):
                self._changed(motor)
            self._reversing = set()

    def _state(self, motor: int) -> MotorState:
        own, overall = self.own[motor], self.overall[motor]
        drive = own.drive if overall.drive == Drive.ON else overall.drive
        if self.is_starved or drive == Drive.FLOAT:
            return COASTING
        if drive == Drive.BRAKE:
            return BRAKING
        mode = MotorMode.FORWARD if own.is_forward == overall.is_forward else MotorMode.REVERSE
        return MotorState(mode, min(own.power, overall.power))


class Sender:
    """Sending never blocks. One packet can wait for the lamp, and a later one takes its place."""

    def __init__(self, hardware: Hardware) -> None:
        self._hardware = hardware
        self.serial = [0] * (SERIAL_LINE + 1)  # The buffer, then the two sets of flags.
        self._waiting: bytes | None = None

    def send(self, body: bytes) -> None:
        if not self._must_wait(body):
            self._transmit(body, frame(body))

    def send_serial(self, first: int, count: int) -> None:
        body = bytes(self.serial[first : first + count])
        if first + count > limits.SERIAL_BUFFER or not body or self._must_wait(body):
            return
        flags = self.serial[SERIAL_PACKET]
        if flags & WITH_COMPLEMENTS:
            data = frame(body).removeprefix(HEADER)
        else:
            data = body + bytes([sum(body) & 0xFF]) if flags & WITH_SUM else body
        is_fast = bool(self.serial[SERIAL_LINE] & AT_4800_BAUD)
        self._transmit(body, HEADER + data if flags & WITH_HEADER else data, is_fast)

    def cancel(self) -> None:
        self._waiting = None

    def note_status(self, status: int) -> None:
        """The waiting packet lies where a bytecode's reply goes, and logging makes one in a program too."""
        if self._waiting is not None:
            self._waiting = bytes([self._waiting[0], status])

    def _must_wait(self, body: bytes) -> bool:
        hardware = self._hardware
        if self._waiting is None:
            if hardware.now >= hardware.infrared.busy_until:
                return False
            hardware.timeline.call_at(hardware.infrared.busy_until, self._send_waiting)
        self._waiting = body
        hardware.act()
        return True

    def _send_waiting(self) -> None:
        body, self._waiting = self._waiting, None
        if body is not None:
            self._transmit(body, frame(body))  # It has lost its own framing.

    def _transmit(self, body: bytes, data: bytes, is_fast: bool = False) -> None:
        hardware = self._hardware
        hardware.tell(Sent(hardware.now, body))
        hardware.infrared.send(data, hardware.now, FAST_WITH_PARITY if is_fast else None)


class BatteryGauge:
    """The mean of 32 samples, renewed every 4.2 s. A weak battery makes the motors float."""

    def __init__(self, hardware: Hardware, motors: Motors) -> None:
        self._hardware = hardware
        self._motors = motors
        self.millivolts = FRESH_BATTERY
        self._samples: deque[int] = deque(maxlen=BATTERY_SAMPLES)
        self._next_sample = 0.0
        self._renewal: Appointment | None = None
        self._polling: Appointment | None = None

    def start(self) -> None:
        hardware = self._hardware
        self.millivolts = FRESH_BATTERY
        self._samples.clear()
        self._next_sample = hardware.timeline.now()
        self._renewal = hardware.timeline.every(BATTERY_PERIOD, self._renew)
        hardware.battery.before_sample = self._catch_up
        self._catch_up()

    def stop(self) -> None:
        self._hardware.battery.before_sample = None
        for appointment in (self._renewal, self._polling):
            if appointment is not None:
                appointment.cancel()
        self._polling = None

    def _catch_up(self) -> None:
        """Take the samples that have fallen due since the voltage last changed."""
        timeline, battery = self._hardware.timeline, self._hardware.battery
        while self._next_sample < timeline.now():
            self._samples.append(battery.raw)
            self._next_sample += BATTERY_PERIOD / BATTERY_SAMPLES
        if battery.is_polled and self._polling is None:
            self._polling = timeline.every(BATTERY_PERIOD / BATTERY_SAMPLES, battery.poll)

    def _renew(self) -> None:
        self._catch_up()
        volts, steps = MILLIVOLTS_PER_STEP
        millivolts = sum(self._samples) * volts // (steps * len(self._samples))
        if millivolts != self.millivolts:
            self._hardware.before_change(self)
            self.millivolts = millivolts
        if self._motors.is_starved != (millivolts < limits.LOW_BATTERY_MV):
            self._motors.is_starved = not self._motors.is_starved
            self._motors.refresh()


class PowerDown:
    """The brick switches off when it has long heard nothing, even while a program runs."""

    def __init__(self, hardware: Hardware, power_off: Callable[[], None]) -> None:
        self._hardware = hardware
        self._power_off = power_off
        self._minutes = limits.POWER_DOWN_MINUTES
        self._since = 0.0
        self._check: Appointment | None = None

    def set(self, minutes: int) -> None:
        """0 is never."""
        self._minutes = minutes
        self.stop()
        self.postpone()

    def postpone(self) -> None:
        self._since = self._hardware.timeline.now()
        if self._check is None:
            self._book()

    def stop(self) -> None:
        if self._check is not None:
            self._check.cancel()
            self._check = None

    def obey(self) -> None:
        """Switch off on command, once any reply has left."""
        hardware = self._hardware
        if self._minutes:
            hardware.timeline.call_at(hardware.now, self._switch_off_after_sending)
            hardware.act()

    def _switch_off_after_sending(self) -> None:
        self._hardware.timeline.call_at(self._hardware.infrared.busy_until, self._power_off)

    def _book(self) -> None:
        if self._minutes:
            self._check = self._hardware.timeline.call_at(self._since + 60 * self._minutes, self._expire)

    def _expire(self) -> None:
        hardware = self._hardware
        if hardware.timeline.now() < self._since + 60 * self._minutes:
            self._book()
            return
        text = f"the firmware switched the brick off after {self._minutes} min without a packet"
        hardware.tell(Notice(hardware.now, text, is_warning=True))
        self._power_off()
