"""A virtual DACTA box: a `Wire` with the real one's byte times and bad habits.

It schedules nothing. Frames are made up to the present whenever someone reads, writes or changes an input.
Where the sources disagree or are silent, it takes the reading that is harder on a driver.
"""

import math
from dataclasses import dataclass

from rcxhost.dacta.commands import ANSWER, BYTE_SECONDS, FULL_POWER, KNOCK_TEXT, PORTS, Op, index
from rcxhost.dacta.frames import (
    CHANGING,
    CLOCKWISE,
    IDLE,
    OPEN,
    POWERED_INPUTS,
    RAW_OPEN,
    STEPS,
    Frame,
    Reading,
)
from rcxhost.wire import Clock, UnpluggedError

FRAME_SECONDS = 0.02
HANG_UP_SECONDS = 2.0
RAW_PRESSED = 184
CLOSED_BELOW = 960
PORT_BUFFER_BYTES = 4096  # What the PC's serial driver keeps for a reader that is late.
BANNER = b"(c) a copyright notice that some boxes send first\r\n"
MASK_COMMANDS = range(Op.OFF_MASK, Op.OFF_MASK + 8)  # Their low bits name no output.


@dataclass
class Socket:
    on_until: float = -math.inf
    power: int = FULL_POWER
    leftward: bool = False


class VirtualBox:
    """Inputs and outputs are numbered 1 to 8. Give `open` to a `ControlBox`."""

    def __init__(self, clock: Clock, banner: bool = False) -> None:
        self.outputs = {port: Socket() for port in PORTS}
        self.longest_silence = 0.0  # Between two bytes from the PC, while connected.
        self._clock = clock
        self._banner = BANNER if banner else b""
        self._raw = dict.fromkeys(PORTS, RAW_OPEN)
        self._steps = dict.fromkeys(POWERED_INPUTS, 0)
        self._stopped = False
        self._commanded = 0
        self._frame, self._frame_bytes, self._settled = IDLE, IDLE.encode(), True
        self._cable_in = self._adapter_in = True
        self._connected = False
        self._heard = b""
        self._heard_at = self._next_frame_at = 0.0
        self._sent = bytearray()
        self._sent_until = 0.0  # When the last of those bytes will have arrived.

    # What a person does.

    def is_on(self, port: int) -> bool:
        return self._catch_up() < self.outputs[port].on_until

    def set_raw(self, port: int, raw: int) -> None:
        index(port)
        self._disturb()
        self._raw[port] = raw

    def set_pressed(self, port: int, pressed: bool) -> None:
        self.set_raw(port, RAW_PRESSED if pressed else RAW_OPEN)

    def turn(self, port: int, steps: int) -> None:
        self._disturb()
        self._steps[port] += steps

    def set_stop_button(self, engaged: bool) -> None:
        self._disturb()
        self._stopped = engaged
        self._switch_all_off()

    def set_cable(self, plugged_in: bool) -> None:
        """The serial cable: without it the port stays open, and silent."""
        self._catch_up()
        self._cable_in = plugged_in
        del self._sent[self._arrived() :]

    def set_adapter(self, plugged_in: bool) -> None:
        """The USB adapter: without it the port is gone."""
        self.set_cable(plugged_in)
        self._adapter_in = plugged_in
        self._sent.clear()

    # What the PC does.

    def open(self) -> "VirtualBox":
        self._check_adapter()
        return self

    def write(self, data: bytes) -> None:
        self._check_adapter()
        now = self._catch_up()
        if not self._cable_in:
            return
        if self._connected:
            self.longest_silence = max(self.longest_silence, now - self._heard_at)
        self._heard_at = now
        for position, byte in enumerate(data, 1):
            self._heard += bytes([byte])
            if self._connected:
                self._obey(now)
            elif self._heard.endswith(KNOCK_TEXT):
                self._answer(now + position * BYTE_SECONDS)
            else:
                self._heard = self._heard[-len(KNOCK_TEXT) :]

    def read(self, timeout: float) -> bytes:
        deadline = self._clock.now() + timeout
        while True:
            self._check_adapter()
            now = self._catch_up()
            if (count := self._arrived()) or now >= deadline:
                data = bytes(self._sent[:count])
                del self._sent[:count]
                return data
            self._clock.sleep(min(deadline - now + 1e-9, FRAME_SECONDS / 2))

    def close(self) -> None:
        """The box cannot tell that the port has been closed."""

    def _check_adapter(self) -> None:
        if not self._adapter_in:
            raise UnpluggedError("the DACTA box's serial adapter is unplugged", "plug it in again")

    def _arrived(self) -> int:
        on_the_way = math.ceil((self._sent_until - self._clock.now()) / BYTE_SECONDS)
        return max(0, len(self._sent) - max(0, on_the_way))

    def _send(self, data: bytes, start: float) -> None:
        if self._cable_in:
            self._sent += data[: PORT_BUFFER_BYTES - len(self._sent)]
            self._sent_until = start + len(data) * BYTE_SECONDS

    def _answer(self, start: float) -> None:
        text = self._banner + ANSWER
        self._send(text, start)
        self._connected, self._heard = True, b""
        self._next_frame_at = start + len(text) * BYTE_SECONDS

    def _disturb(self) -> None:
        self._catch_up()
        self._settled = False

    def _catch_up(self) -> float:
        now = self._clock.now()
        hang_up_at = self._heard_at + HANG_UP_SECONDS
        while self._connected and self._next_frame_at <= min(now, hang_up_at):
            if not self._settled:
                self._sample()
            self._send(self._frame_bytes, self._next_frame_at)
            self._next_frame_at += FRAME_SECONDS
        if self._connected and now > hang_up_at:
            self._hang_up()
        return now

    def _sample(self) -> None:
        """A press that starts and ends between two samples leaves no trace."""
        frame = Frame(tuple(map(self._sample_input, PORTS)), self._stopped, self._commanded)
        self._settled = frame == self._frame and not any(reading.steps for reading in frame.inputs)
        self._frame, self._frame_bytes, self._commanded = frame, frame.encode(), 0

    def _sample_input(self, port: int) -> Reading:
        status = 0 if self._raw[port] < CLOSED_BELOW else OPEN
        if status != self._frame.inputs[port - 1].status & OPEN:
            status |= CHANGING
        if port in POWERED_INPUTS:
            steps = max(-STEPS, min(STEPS, self._steps[port]))
            self._steps[port] -= steps
            status |= abs(steps) | (CLOCKWISE if steps >= 0 else 0)
        return Reading(self._raw[port], status)

    def _hang_up(self) -> None:
        self._connected, self._heard = False, b""
        self.outputs = {port: Socket() for port in PORTS}

    def _switch_all_off(self) -> None:
        for socket in self.outputs.values():
            socket.on_until = -math.inf

    def _obey(self, now: float) -> None:
        first = self._heard[0]
        if first >= 0x80 and len(self._heard) < 2:
            return
        argument, self._heard = self._heard[-1], b""
        if first & 0xF0 == Op.DISCONNECT:
            self._hang_up()
            return
        operation = first if first in MASK_COMMANDS else first & 0xF8
        touched = argument if operation in (*MASK_COMMANDS, Op.POWER_MASK) else 1 << (first & 7)
        if first == Op.KEEP_ALIVE or self._stopped:
            return
        self._commanded, self._settled = touched, False
        for port, socket in self.outputs.items():
            if touched >> (port - 1) & 1:
                _apply(socket, operation, level=(first & 7) + 1, until=now + argument / 10)


def _apply(socket: Socket, operation: int, level: int, until: float) -> None:
    match operation:
        case Op.ON | Op.ON_MASK:
            socket.on_until = math.inf
        case Op.ON_LEFT | Op.ON_RIGHT:
            socket.on_until, socket.leftward = math.inf, operation == Op.ON_LEFT
        case Op.ON_FOR:
            socket.on_until = until
        case Op.OFF | Op.FLOAT | Op.OFF_MASK:
            socket.on_until = -math.inf
        case Op.NO_POWER_MASK:
            socket.on_until, socket.power = -math.inf, FULL_POWER
        case Op.POWER_MASK:
            socket.on_until, socket.power = -math.inf, level
        case Op.SET_LEFT | Op.SET_LEFT_MASK:
            socket.leftward = True
        case Op.SET_RIGHT | Op.SET_RIGHT_MASK:
            socket.leftward = False
        case Op.REVERSE | Op.REVERSE_MASK:
            socket.leftward = not socket.leftward
