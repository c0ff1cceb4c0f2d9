"""The display: a PCF8566 on an I²C bus, and what its segments spell."""

import re
from collections.abc import Iterable

from rcxhost.sim.brick.devices.hardware import Hardware
from rcxhost.sim.brick.devices.lettering import read_text
from rcxhost.sim.brick.emulated.devices.ports import LCD_CLOCK, LCD_DATA, Port

Segment = tuple[int, int]  # A byte of the controller's memory, and a bit.

BUS_ADDRESS = 0x7C
MORE_COMMANDS, SET_MODE, VISIBLE = 0x80, 0x40, 0x08
MEMORY_BYTES, USED_BYTES = 12, 9


def _segments(text: str) -> tuple[Segment, ...]:
    return tuple((int(place[0]), int(place[2])) for place in text.split())


# Clockwise from the top, and then the middle.
DIGITS = (
    _segments("3.4 7.1 7.3 3.7 7.7 7.5 3.5"),
    _segments("3.0 8.1 8.3 3.3 8.7 8.5 3.1"),
    _segments("1.0 5.1 5.3 1.3 6.7 6.5 1.1"),
    _segments("0.4 4.1 4.3 0.7 5.7 5.5 0.5"),
)
PROGRAM_DIGIT = _segments("1.4 2.5 2.7 1.7 4.7 4.5 1.5")
POINTS = _segments("8.6 6.6 5.6")
SIGN = (7, 6)
SYMBOLS = {
    name: _segments(places)
    for name, places in {
        "standing": "0.0 0.1 0.2",
        "walking": "0.0 0.1 0.3",
        "sensor 1 selected": "6.0",
        "sensor 1 active": "6.1",
        "sensor 2 selected": "5.4",
        "sensor 2 active": "5.0",
        "sensor 3 selected": "4.4",
        "sensor 3 active": "2.4",
        "motor A selected": "7.2",
        "motor A left": "3.6",
        "motor A right": "3.2",
        "motor B selected": "0.6",
        "motor B left": "1.2",
        "motor B right": "4.2",
        "motor C selected": "1.6",
        "motor C left": "4.6",
        "motor C right": "2.6",
        "datalog": "2.0 2.2 2.3 2.1",
        "dots": "7.4 7.0 8.4 8.0 6.4",
        "low battery": "4.0",
        "short range": "6.2",
        "long range": "6.2 6.3",
    }.items()
}
# The lowest bit is a digit's first segment.
SHAPES = dict(zip("0123456789 -", bytes.fromhex("3f 06 5b 4f 66 6d 7d 07 7f 6f 00 40"), strict=True))
_CHARACTERS = {shape: character for character, shape in SHAPES.items()} | {0x27: "7"}


class Lcd:
    def __init__(self, hardware: Hardware, port: Port) -> None:
        self.is_on = False
        self.is_programs = False  # Only then do fractions and letters count: an idle leJOS shows its voltage.
        self.memory = bytearray(MEMORY_BYTES)
        self._hardware, self._port = hardware, port
        self._levels = LCD_CLOCK | LCD_DATA
        self._message: bytearray | None = None
        self._bits = 1  # Those of the byte so far, after a leading 1.
        port.listeners.append(self._follow_bus)

    @property
    def text(self) -> str:
        """The sign, the four digits and their points. A shape that is no digit is a question mark."""
        points = ["." * self.shows([point]) for point in POINTS]
        digits = (self._character(digit) + point for digit, point in zip(DIGITS, [*points, ""], strict=True))
        return ("-" if self.shows([SIGN]) else " ") + "".join(digits)

    @property
    def program(self) -> str:
        return self._character(PROGRAM_DIGIT)

    @property
    def symbols(self) -> set[str]:
        return {name for name, segments in SYMBOLS.items() if self.shows(segments)}

    @property
    def number(self) -> int | float | None:
        """The number that it shows. LEGO's clock, with its zeros, is none."""
        match = re.fullmatch(r" *(-?) *(0|[1-9]\d*)(\.\d+)? *", self.text)
        if match is None or (match[3] and not self.is_programs):
            return None
        return float("".join(match.groups())) if match[3] else int(match[1] + match[2])

    def shows(self, segments: Iterable[Segment]) -> bool:
        return self.is_on and all(self.memory[index] >> bit & 1 for index, bit in segments)

    def receive(self, message: bytes | bytearray) -> None:
        """All that came between a start and a stop: the address, commands, and then data."""
        if len(message) < 2 or message[0] != BUS_ADDRESS:
            return
        rest, pointer = iter(message[1:]), 0
        for command in rest:
            if command & 0x60 == SET_MODE:
                self.is_on = bool(command & VISIBLE)
            elif not command & SET_MODE:
                pointer = (command & 0x3F) // 2  # It counts half bytes.
            if not command & MORE_COMMANDS:
                break
        for index, byte in enumerate(rest, pointer):
            self.memory[index % MEMORY_BYTES] = byte
        number = self.number
        has_text = number is None and self.is_on and self.is_programs
        self._hardware.show(read_text(self.memory) if has_text else number)

    def _character(self, digit: tuple[Segment, ...]) -> str:
        return _CHARACTERS.get(sum(self.shows([segment]) << bit for bit, segment in enumerate(digit)), "?")

    def _follow_bus(self) -> None:
        before, after = self._levels, self._port.levels & (LCD_CLOCK | LCD_DATA)
        self._levels = after
        if before == after or not after & LCD_CLOCK:
            return
        if before & LCD_CLOCK:  # The data has changed under a high clock: a start if it fell, or else a stop.
            if self._message:
                self.receive(self._message)
            self._message, self._bits = None if after & LCD_DATA else bytearray(), 1
        elif self._message is not None:
            if self._bits > 0xFF:  # The ninth clock is for the acknowledgement.
                self._message.append(self._bits & 0xFF)
                self._bits = 1
            else:
                self._bits = self._bits << 1 | bool(after & LCD_DATA)
