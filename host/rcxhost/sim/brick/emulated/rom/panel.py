"""The ROM's routines for the display, the buttons and the power."""

from collections.abc import Iterable

from rcxhost.sim.brick.emulated.board import LONG_RECOVERY, STANDBY, SYSTEM_CONTROL, Board
from rcxhost.sim.brick.emulated.devices import lcd, ports
from rcxhost.sim.brick.emulated.devices.inputs import BATTERY_CHANNEL
from rcxhost.sim.brick.emulated.devices.ports import Button
from rcxhost.sim.brick.emulated.layout import MILLISECOND
from rcxhost.sim.brick.emulated.rom.arithmetic import signed
from rcxhost.sim.brick.emulated.rom.dispatchers import RTS
from rcxhost.sim.brick.emulated.rom.routines import Driver, routine

SET_NUMBER, CLEAR_DISPLAY, REFRESH_DISPLAY, SWITCH_OFF = 0x1FF2, 0x27AC, 0x27C8, 0x2A62
SIGNED, PROGRAM, UNSIGNED, NO_POINT = 0x3001, 0x3017, 0x301F, 0x3002
BUFFER = 0xEF43  # brickOS draws in it too.
REFRESH = bytes([lcd.BUS_ADDRESS, lcd.MORE_COMMANDS | lcd.SET_MODE | lcd.VISIBLE, 0])
LARGEST = 9999

_SYMBOLS = list(lcd.SYMBOLS.values())
DATALOG, DOWNLOAD, UPLOAD, ALL_SEGMENTS = 0x3018, 0x3019, 0x301A, 0x3020
SEGMENT_CODES = {
    **dict(zip(range(0x3006, PROGRAM), _SYMBOLS, strict=False)),  # The figure, the sensors and the motors.
    DATALOG: lcd.SYMBOLS["datalog"],
    DOWNLOAD: lcd.SYMBOLS["dots"],
    UPLOAD: lcd.SYMBOLS["dots"][::-1],
    0x301B: lcd.SYMBOLS["low battery"],
    0x301C: lcd.SYMBOLS["short range"],
    0x301D: lcd.SYMBOLS["long range"],
    ALL_SEGMENTS: tuple((index, bit) for index in range(lcd.USED_BYTES) for bit in range(8)),
}
# Showing or hiding one of a pair takes the other away.
_PAIRS = {0x3006: 0x3007, 0x3007: 0x3006, 0x301C: 0x301D, 0x301D: 0x301C}

BUTTON_BITS = {Button.RUN: 1, Button.VIEW: 2, Button.PRGM: 4}
BATTERY, KEY_UP = 0x4001, 2
ON_OFF_IRQ = 1 << ports.IRQ_BUTTONS.index(Button.ON_OFF)
ON_OFF_VECTOR = ports.FIRST_IRQ_VECTOR + ports.IRQ_BUTTONS.index(Button.ON_OFF)
_WAKE_HANDLER, _PREPARE, _RESUME = 0x294A, 0x2A80, 0x2A90


class Panel(Driver):
    def __init__(self, board: Board) -> None:
        super().__init__(board)
        board.memory.fill_rom(SWITCH_OFF, (0x5E00, _PREPARE, 0x0180, 0x5E00, _RESUME, RTS))  # jsr; sleep; jsr

    @routine(0x1A4A, 0x1AB4, 0x3692, 0x36A6, 0x36AA, states=10)
    def do_nothing(self) -> None:
        """Starting and stopping the motors, and port 6 bit 3, which leads nowhere that is known."""

    @routine(0x1ABA, states=400)
    def start(self) -> None:
        self.drive(self.board.ports.six, ports.LCD_CLOCK | ports.LCD_DATA, True)
        self.clear()

    @routine(0x27F4)
    def stop(self) -> None:
        self.make_inputs(self.board.ports.six, ports.LCD_CLOCK | ports.LCD_DATA)

    @routine(0x1B62, states=120)
    def show(self, code: int) -> None:
        """The datalog and the dots grow by a segment with each call, and start again when they are full."""
        segments = SEGMENT_CODES.get(code, ())
        if code in (DATALOG, DOWNLOAD, UPLOAD):
            lit = sum(self.memory.byte(BUFFER + index) >> bit & 1 for index, bit in segments)
            self.hide(code)
            segments = segments[: (lit - 2 if code == UPLOAD else lit) % len(segments) + 1]
        elif code in _PAIRS:
            self.hide(code)
        self._draw(segments, True)

    @routine(0x1E4A, states=120)
    def hide(self, code: int) -> None:
        for each in (code, _PAIRS.get(code, 0)):
            self._draw(SEGMENT_CODES.get(each, ()), False)

    @routine(SET_NUMBER, states=1800)
    def set_number(self, kind: int, value: int, point: int) -> None:
        if kind == PROGRAM:
            self._draw_digit(lcd.PROGRAM_DIGIT, str(value) if value < 10 else " ")
        elif kind in (SIGNED, UNSIGNED):
            number = signed(value, 16) if kind == SIGNED else value
            decimals = point - NO_POINT if 0 <= point - NO_POINT <= len(lcd.POINTS) else 0
            text = str(min(abs(number), LARGEST)).zfill(decimals + 1 if kind == SIGNED else len(lcd.DIGITS))
            for digit, character in zip(lcd.DIGITS, text.rjust(len(lcd.DIGITS)), strict=True):
                self._draw_digit(digit, character)
            for place, segment in enumerate(reversed(lcd.POINTS), 1):
                self._draw([segment], place == decimals)
            self._draw([lcd.SIGN], number < 0)

    @routine(CLEAR_DISPLAY, states=200)
    def clear(self) -> None:
        self.memory.write(BUFFER, bytes(lcd.USED_BYTES))

    @routine(REFRESH_DISPLAY, states=158 * MILLISECOND // 100)
    def refresh(self) -> None:
        self.board.lcd.receive(REFRESH + self.memory.read(BUFFER, lcd.USED_BYTES))

    @routine(0x1FB6)
    def read_buttons(self, _: int, answer: int) -> None:
        pressed = self.board.ports.is_pressed
        self.memory.set_word(answer, sum(bit for button, bit in BUTTON_BITS.items() if pressed(button)))

    @routine(0x29F2)
    def read_power(self, code: int, answer: int) -> None:
        if code == BATTERY:
            self.memory.set_word(answer, self.board.converter.results[BATTERY_CHANNEL])
        else:
            self.memory.set_word(answer, 0 if self.board.ports.is_pressed(Button.ON_OFF) else KEY_UP)

    @routine(0x2964)
    def prepare_power(self) -> None:
        self.set_handler(ON_OFF_VECTOR, _WAKE_HANDLER)
        self.wake()
        self.drive(self.board.ports.five, ports.RAM_OFF, False)
        self.set_bits(SYSTEM_CONTROL, STANDBY | LONG_RECOVERY)

    @routine(_WAKE_HANDLER)
    def wake(self) -> None:
        self.set_bits(ports.IRQ_ENABLE, ON_OFF_IRQ, False)

    @routine(_PREPARE)
    def prepare_to_sleep(self) -> None:
        self.set_bits(ports.IRQ_ON_EDGE, ON_OFF_IRQ)
        self.set_bits(ports.IRQ_ENABLE, ON_OFF_IRQ)
        self.drive(self.board.ports.five, ports.RAM_OFF, True)
        self.cpu.set_masked(False)

    @routine(_RESUME)
    def resume(self) -> None:
        self.drive(self.board.ports.five, ports.RAM_OFF, False)

    def _draw(self, segments: Iterable[lcd.Segment], is_lit: bool) -> None:
        for index, bit in segments:
            self.set_bits(BUFFER + index, 1 << bit, is_lit)

    def _draw_digit(self, digit: tuple[lcd.Segment, ...], character: str) -> None:
        for bit, segment in enumerate(digit):
            self._draw([segment], bool(lcd.SHAPES[character] >> bit & 1))
