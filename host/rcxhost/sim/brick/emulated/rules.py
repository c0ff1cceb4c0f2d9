"""What an image must never do: it could harm a brick, drain its batteries or leave it unable to wake."""

from rcxhost.sim.brick.emulated.board import LONG_RECOVERY, Board
from rcxhost.sim.brick.emulated.devices import ports
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.emulated.layout import MILLISECOND, ROM, SECOND, is_on_chip
from rcxhost.sim.brick.emulated.rom.dispatchers import RAM_VECTORS
from rcxhost.sim.brick.h8.cpu import NEVER, Alarm
from rcxhost.sim.brick.h8.instructions import STACK_POINTER

LONGEST_LIGHT = 5 * MILLISECOND  # A little more than a byte of zeros.
LONGEST_AT_LONG_RANGE = SECOND  # The longest packet of a program takes a third of this.
ON_OFF_IRQ = ports.IRQ_BUTTONS.index(Button.ON_OFF)


class Rules:
    """Each breach is a warning, once, and is kept in `breaches`. The image runs on, as on a brick."""

    def __init__(self, board: Board) -> None:
        self.breaches: list[str] = []
        self._board, self._cpu = board, board.cpu
        self._has_carrier = self._is_ram_off = False
        self._light = Alarm(
            board.cpu,
            lambda: self._breach("the infrared is left lit: the transmit pin is low under the carrier"),
        )
        for source in (board.carrier, board.ports.five, board.serial.control):
            source.listeners.append(self._check_lamp)
        board.ports.five.listeners.append(self._check_ram)
        board.transceiver.on_lit = self._check_length
        board.before_standby.append(self._check_standby)

    def _breach(self, text: str) -> None:
        if text not in self.breaches:
            self.breaches.append(text)
            self._board.hardware.warn_once(text)

    def _check_lamp(self) -> None:
        board = self._board
        has_carrier = board.carrier.wave_period is not None
        if has_carrier and not self._has_carrier and board.hardware.infrared.long_range:
            self._breach("the carrier was started before short range was selected")
        self._has_carrier = has_carrier
        if not has_carrier or board.serial.is_transmitter_on or board.ports.five.levels & ports.TRANSMIT:
            self._light.cancel()
        elif self._light.due == NEVER:
            self._light.set(self._cpu.now + LONGEST_LIGHT)

    def _check_length(self, states: int) -> None:
        if states > LONGEST_AT_LONG_RANGE and self._board.hardware.infrared.long_range:
            self._breach("it has sent for more than a second at long range, which can burn out the emitters")

    def _check_ram(self) -> None:
        is_off = bool(self._board.ports.five.driven_high & ports.RAM_OFF)
        if is_off != self._is_ram_off:
            self._is_ram_off = is_off
            (self._cpu.trace if is_off else self._cpu.untrace)(self._check_on_chip)

    def _check_on_chip(self, address: int, _: int) -> None:
        if not is_on_chip(address):
            self._breach("code runs from external RAM while that is powered down")
        if not is_on_chip(self._cpu.registers[STACK_POINTER] - 2):
            self._breach("the stack is in external RAM while that is powered down")

    def _check_standby(self, address: int) -> None:
        if address < ROM.end:
            return
        board, pins = self._board, self._board.ports
        handler = board.memory.word(RAM_VECTORS[ports.FIRST_IRQ_VECTOR + ON_OFF_IRQ])
        on_edges = pins.enabled.value & pins.on_edge.value
        faults = {
            "a motor is not floating": board.motors.value,
            "a sensor is powered": pins.six.driven_high & ports.ALL_SENSORS,
            "a sound plays": board.tone_timer.wave_period,
            "the carrier is on": board.carrier.wave_period,
            "the display is on": board.lcd.is_on,
            "the display's two lines are not low": pins.six.levels & (ports.LCD_CLOCK | ports.LCD_DATA),
            "On-Off is still pressed": pins.is_pressed(Button.ON_OFF),
            "On-Off's interrupt is not enabled on its edge": not on_edges >> ON_OFF_IRQ & 1,
            "interrupts are masked": self._cpu.is_masked,
            "the clock is given less than 8 ms to restart": not board.system_control.value & LONG_RECOVERY,
            "external RAM is not powered down": not self._is_ram_off,
            "On-Off's handler is not on the chip": not is_on_chip(handler),
        }
        for fault, is_present in faults.items():
            if is_present:
                self._breach(f"standby begins while {fault}")
