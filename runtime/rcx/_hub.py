"""What is built into the brick: speaker, display, battery and infrared."""

from typing import Final

from rcx import _brick
from rcx._buttons import buttons
from rcx._floats import Real
from rcx._floats import _show as _show_float

_LONGEST_TONE: Final = 2550
# For 1-5 data bytes: opcodes that take exactly so many, and that the stock firmware ignores.
_IGNORED_OPCODES: Final = (0x41, 0xE2, 0x53, 0xD4, 0xF5)
_TOGGLE: Final = 0x08
_MESSAGE_TIME: Final = 50
_INBOX: Final = "inbox"  # A lock apart from the sender's, so that receiving never waits for a packet to go.


class Speaker:
    def beep(self, frequency: float = 500, duration: float = 100, wait: bool = True) -> None:
        """Play `frequency` hertz (31-20000) for `duration` milliseconds.

        With `wait=False` the program goes on at once, and tones queue up.
        """
        frequency, left = round(frequency), round(duration)
        while left > _LONGEST_TONE:
            _brick.tone(frequency, _LONGEST_TONE // 10)
            if wait:
                _brick.wait(_LONGEST_TONE)
            left -= _LONGEST_TONE
        if left > 0:
            _brick.tone(frequency, (left + 9) // 10)
            if wait:
                _brick.wait(left)

    def play(self, sound: int) -> None:
        """Start a built-in sound: 0 click, 1 two beeps, 2 sweep down, 3 sweep up, 4 buzz, 5 quick sweep."""
        if sound < 0 or sound > 5:
            raise ValueError("there is no such built-in sound", "they are numbered from 0 to 5")
        for number in (0, 1, 2, 3, 4, 5):
            if sound == number:
                _brick.sound(number)
                break


class Display:
    def number(self, number: Real, decimals: int | None = None) -> None:
        """Show a number; the display has room for -9999 to 9999. Unlike `print`, this is not output.

        `decimals`, 0 to 3, puts a point among the digits of an int: 8400 with 3 shows as 8.400. A float is
        rounded to so many decimals, or else to as many as fit.
        """
        if decimals is None:
            _show_float(number) if isinstance(number, float) else _brick.show(0, int(number))
            return
        if decimals < 0 or decimals > 3:
            raise ValueError("the display has room for three decimals", "give 0, 1, 2 or 3")
        for count in (0, 1, 2, 3):
            if decimals == count:
                _brick.show(count, round(number * 10**count) if isinstance(number, float) else int(number))
                break

    def text(self, text: str) -> None:
        """Show up to five characters, as well as seven segments can. Only on `lejos` and `native`.

        The text is a constant, or one of several: letters, digits, spaces and `-_=?`.
        """
        _brick.text(text)

    def off(self) -> None:
        """Take the number or the text off the display."""
        _brick.clear_display()


class Battery:
    def voltage(self) -> int:
        """The voltage in millivolts; about 9000 when fresh. LEGO's firmware renews it every 4 seconds."""
        return _brick.battery()


class Infrared:
    def __init__(self) -> None:
        self._opcode = 0  # Of the last packet.

    def send(self, message: int, wait: bool = True) -> None:
        """Send a number from 1 to 255 to every brick in view, and wait the 50 ms that it takes.

        With `wait=False`, a message is lost if the one before it is still on its way.
        """
        if _brick.is_constant(message) and not 0 <= message <= 255:
            raise ValueError("a message is one byte", "send a number from 1 to 255")
        _brick.send_message(message)
        if wait:
            _brick.wait(_MESSAGE_TIME)

    def send_packet(self, *data: int, wait: bool = True) -> None:
        """Send one to five bytes, each 0-255, to a PC. Other bricks ignore the packet.

        Its opcode is `41`, `e2`, `53`, `d4` or `f5`, by its length, plus 8 if the last one had the same.
        """
        if not 1 <= len(data) <= len(_IGNORED_OPCODES):
            raise ValueError("a packet holds one to five bytes", "send longer data in several packets")
        _brick.acquire(self)
        # LEGO's firmware takes the same opcode twice in a row for a repeated command, and may answer.
        opcode = _IGNORED_OPCODES[len(data) - 1]
        self._opcode = opcode + _TOGGLE if self._opcode == opcode else opcode
        _brick.load_packet(0, self._opcode)
        for place, byte in enumerate(data, 1):
            if _brick.is_constant(byte) and not 0 <= byte <= 255:
                raise ValueError("a packet holds bytes", "send numbers from 0 to 255")
            _brick.load_packet(place, byte)
        _brick.send_packet(len(data) + 1)
        if wait:
            _brick.wait(_MESSAGE_TIME + 10 * len(data))
        _brick.release(self)

    def receive(self) -> int:
        """Take the newest message, or 0 if none has come since the last one was taken.

        It never waits, and there is no queue.
        """
        _brick.acquire(_INBOX)
        message = _brick.message()
        if message != 0:
            _brick.clear_message()
        _brick.release(_INBOX)
        return message

    def available(self) -> bool:
        """Whether `receive` has a message to give."""
        return _brick.message() != 0

    def long_range(self, on: bool = True) -> None:
        """Send with full strength, which reaches across a room; or, with `False`, only a short way."""
        if on:
            _brick.ir_range(True)
        else:
            _brick.ir_range(False)


speaker: Final = Speaker()
display: Final = Display()
battery: Final = Battery()
ir: Final = Infrared()


class RCXBrick:
    """The brick as one object, as Pybricks has it. It has `speaker`, `display`, `buttons` and `battery`."""

    speaker: Final = speaker
    display: Final = display
    buttons: Final = buttons
    battery: Final = battery
