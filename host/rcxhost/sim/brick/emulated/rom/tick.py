"""The millisecond tick with the firmware's timers, and what hangs on it: sampling, motors and sound."""

from rcx._ports import MotorMode
from rcxhost.sim.brick.devices.hardware import PORTS, SOUND_SECONDS, SystemSound
from rcxhost.sim.brick.emulated.board import Board
from rcxhost.sim.brick.emulated.devices import converter, ports
from rcxhost.sim.brick.emulated.devices.timers import LongTimer, ShortTimer
from rcxhost.sim.brick.emulated.rom.routines import DIRECTION_COPIES, Driver, routine
from rcxhost.sim.brick.happenings import MotorState

STOP, PLAY_SOUND = 0x3ED4, 0x299A
TICK_HANDLER, SAMPLE_HANDLER = 0x36BA, 0x3B74
TICK_VECTOR = 16
TICK_COMPARE = 500  # At 500 kHz, and one more count: 1.002 ms.
TICK_STATES = 1550  # With these, an add on LEGO's firmware takes the 3.2 ms that is known from bricks.

# Offsets in the firmware's block of timers.
RECEIVER_TIMEOUT, TENTHS, MINUTES, MINUTES_LEFT, WAITS, MOTOR_TIMERS = 0x00, 0x02, 0x0A, 0x0C, 0x0E, 0x22
# The firmware's run flags, in which the ROM sets `RUN`.
SAMPLED, MOTOR_TIMER_ENDED, SLOW_HANDLERS, RUN = 0, 1, (2, 3), 0x80
MILLISECONDS = 0xEFD0  # Within the tenth of a second.
SOUND_TIME_LEFT = 0xEFFE  # LEGO's firmware zeroes this, and the queue's indices, to cut the sound off.

FIRST_MOTOR = 0x2000
SOUND_AT_ONCE = 0x4003
SENSOR_POWER, QUEUED_OUTPUT, OUTPUT_AT_ONCE, RESTART_MINUTE = 0x700A, 0x700B, 0x700D, 0x700E
TONE_CLOCKS = {
    2: 1_000_000,
    3: 4_000_000,
    4: 125_000,
    5: 250_000,
    6: 7812,
    7: 31_250,
}  # Hertz at a count of 1.


class Tick(Driver):
    """Motors and sounds go straight to the hardware, as on a modelled brick, not through pulses and waves."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.powered_sensors = 0
        self._is_on = False
        self._timers = self._flags = 0
        self._count = self._minute_start = 0
        board.memory.watch([SOUND_TIME_LEFT], self._cut_sound)

    @routine(0x3B9A, states=600)
    def start(self, timers: int, flags: int) -> None:
        memory = self.memory
        self._timers, self._flags, self._is_on = timers, flags, True
        self._count = self._minute_start = self.powered_sensors = 0
        memory.write(DIRECTION_COPIES + 3, bytes(3))
        memory.set_byte(MILLISECONDS, 0)
        self.board.motors.take_over()
        self.set_handler(TICK_VECTOR, TICK_HANDLER)
        self.set_handler(converter.VECTOR, SAMPLE_HANDLER)
        memory.set_byte(LongTimer.CONTROL, 2)
        memory.set_byte(LongTimer.OUTPUT_CONTROL, 0)
        memory.set_word(LongTimer.COUNT, 0)
        memory.set_word(LongTimer.COMPARE, TICK_COMPARE)
        memory.byte(LongTimer.STATUS)
        memory.set_byte(LongTimer.STATUS, LongTimer.CLEAR_ON_A)
        self.set_bits(LongTimer.ENABLE, LongTimer.COMPARE_A)
        self.cpu.set_masked(False)

    @routine(STOP, states=200)
    def stop(self) -> None:
        self._is_on = False
        self.set_bits(LongTimer.ENABLE, LongTimer.COMPARE_A, False)
        self.memory.set_byte(self.board.tone_timer.address + ShortTimer.CONTROL, 0)
        self._stop_sampling()
        self._power_sensors(0)
        self.board.motors.hand_back()
        self.hardware.speaker.clear()

    @routine(TICK_HANDLER, states=TICK_STATES)
    def tick(self) -> None:
        memory, words, timers = self.memory, self.memory.words, self._timers
        self.board.timer.counter.acknowledge(LongTimer.COMPARE_A)
        count = self._count = self._count + 1
        for address in (timers + RECEIVER_TIMEOUT, timers + WAITS + 2 * (count % 10)):
            if words[address]:
                memory.set_word(address, words[address] - 1)
        for address in range(timers + MOTOR_TIMERS, timers + MOTOR_TIMERS + 2 * PORTS, 2):
            if words[address]:
                memory.set_word(address, words[address] - 1)
                if not words[address]:
                    self.set_bits(self._flags + MOTOR_TIMER_ENDED, RUN)
        memory.set_byte(MILLISECONDS, count % 100)
        if count % 100 == 0:
            for address in range(timers + TENTHS, timers + MINUTES, 2):
                memory.set_word(address, words[address] + 1 & 0x7FFF)
        if count % 130 == 0:
            for flag in SLOW_HANDLERS:
                self.set_bits(self._flags + flag, RUN)
        if (count - self._minute_start) % 60_000 == 0:
            memory.set_word(timers + MINUTES, (words[timers + MINUTES] + 1) % (24 * 60))
            memory.set_word(timers + MINUTES_LEFT, max(words[timers + MINUTES_LEFT] - 1, 0))
        if count % 3 == 0:
            self._power_sensors(0)
            self.board.converter.write_control(converter.INTERRUPT | converter.START | converter.SCAN | 3)

    @routine(SAMPLE_HANDLER, states=60)
    def sampled(self) -> None:
        self._stop_sampling()
        self._power_sensors(self.powered_sensors)
        self.set_bits(self._flags + SAMPLED, RUN)

    @routine(0x339A)
    def restart_minute(self) -> None:
        self._minute_start = self._count

    @routine(0x1A4E, states=200)
    def control_motor(self, code: int, mode: int, power: int) -> None:
        if self._is_on and 0 <= code - FIRST_MOTOR < PORTS and 1 <= mode & 0xFF <= len(MotorMode):
            drive = MotorMode(mode & 0xFF)
            self.hardware.drive(
                code - FIRST_MOTOR, MotorState(drive, power & 7 if drive <= MotorMode.REVERSE else 0)
            )

    @routine(0x1B32)
    def click(self) -> None:
        self.play_sound(SOUND_AT_ONCE, SystemSound.CLICK)

    @routine(PLAY_SOUND, states=160)
    def play_sound(self, code: int, sound: int) -> None:
        if code == SOUND_AT_ONCE:
            self.hardware.speaker.clear()
        self.hardware.speaker.sound(sound & 0xFF if sound & 0xFF < len(SOUND_SECONDS) else SystemSound.BUZZ)

    @routine(0x3CCC)
    def is_sound_playing(self, _: int, answer: int) -> None:
        self.memory.set_byte(answer, self.hardware.speaker.is_playing)

    @routine(0x3DE0, states=120)
    def set_output(self, code: int, first: int, second: int, clock: int) -> None:
        """A sound's `first` is 0 for a rest, 1 for a system sound, and otherwise the count of its pitch."""
        first, second, speaker = first & 0xFF, second & 0xFF, self.hardware.speaker
        if code == SENSOR_POWER:
            self.powered_sensors |= first & ports.ALL_SENSORS
        elif code in (QUEUED_OUTPUT, OUTPUT_AT_ONCE):
            if code == OUTPUT_AT_ONCE:
                speaker.clear()
            if first == 1:
                speaker.sound(second)
            else:
                speaker.tone(first and TONE_CLOCKS.get(clock & 7, 0) // (first + 1), second)

    @routine(0x3E9E)
    def clear_output(self, code: int, sensors: int) -> None:
        if code == SENSOR_POWER:
            self.powered_sensors &= ~sensors
        elif code == RESTART_MINUTE:
            self.restart_minute()

    def _cut_sound(self, _: int) -> None:
        if self._is_on:
            self.hardware.speaker.clear()

    def _stop_sampling(self) -> None:
        self.board.converter.read_control()
        self.board.converter.write_control(0)

    def _power_sensors(self, pins: int) -> None:
        port = self.board.ports.six
        if port.data & ports.ALL_SENSORS != pins:
            port.set_data(port.data & ~ports.ALL_SENSORS | pins)
