"""A brick's lamp and receiver."""

from collections.abc import Callable
from functools import partial

from rcxhost.link.packets import HEADER, Line, command_length, frame, reply_opcode
from rcxhost.sim.air import Air, Position, Station, Transmission
from rcxhost.sim.brick.devices.receiver import RESET_AFTER, scan

REPLY_DELAY = 0.012


class Infrared(Station):
    def __init__(self, air: Air, name: str, position: Position | None, take: Callable[[bytes], None]) -> None:
        super().__init__(air, name, position)
        self.busy_until = 0.0  # It sends until then.
        self.deaf_until = 0.0
        self.deaf_after_sending = 0.0
        self.on_start: Callable[[Transmission], None] | None = (
            None  # For a brick that takes bytes as they come.
        )
        self._take = take
        self._unfinished = b""
        self._last_heard = 0.0
        self._resets = 0

    @property
    def hears_from_start(self) -> bool:
        return self.on_start is not None

    def hear(self, transmission: Transmission) -> None:
        if self.on_start is not None:
            self.on_start(transmission)
            return
        data = transmission.data
        if transmission.line is not self.line and not self.shares_speed(transmission.line):
            return
        if transmission.start < self.deaf_until:
            missed = self.deaf_until - transmission.start
            data = data[int(missed / transmission.byte_time) + 1 :] if transmission.byte_time else b""
        if self._unfinished and transmission.start + transmission.byte_time - self._last_heard < RESET_AFTER:
            data = self._unfinished + data
        self._last_heard = transmission.end
        packets, self._unfinished = scan(data, self.line.complements)
        for body, _ in packets:
            self._take(body)

    def arriving(self, moment: float) -> bytes:
        """As much of a packet's body as has come by then, while the packet is not yet whole."""
        for transmission in self.air.under_way:
            if self in (transmission.audience or ()) and transmission.start < moment < transmission.end:
                arrived = transmission.data[: int((moment - transmission.start) / transmission.byte_time)]
                body = arrived.lstrip(HEADER)[:: 1 + self.line.complements]
                return body and body[: command_length(body)]
        return b""

    def reset(self) -> None:
        """Forget what is half heard, and what has not begun to leave."""
        self._unfinished = b""
        self._resets += 1

    def send(self, data: bytes, moment: float, line: Line | None = None, is_reply: bool = False) -> None:
        """Send at `moment`, or once the lamp is free. A brick never listens first."""
        line = line or self.line
        byte_time = self.air.wait(line.byte_time) if is_reply else line.byte_time
        start = max(moment, self.busy_until)
        self.busy_until = start + len(data) * byte_time
        self.air.timeline.call_at(start, partial(self._begin, data, line, byte_time, self._resets))

    def reply(self, body: bytes) -> None:
        moment = self.air.timeline.now() + self.air.wait(REPLY_DELAY)
        self.send(frame(body, self.line), moment, is_reply=True)

    def answer(self, opcode: int, data: bytes = b"") -> bytes:
        """Reply to a command, and return the reply's body."""
        body = bytes([reply_opcode(opcode)]) + data
        self.reply(body)
        return body

    def _begin(self, data: bytes, line: Line, byte_time: float, resets: int) -> None:
        if resets == self._resets:
            end = self.air.send(self, data, line, byte_time).end
            if self.deaf_after_sending:
                self.deaf_until = max(self.deaf_until, end + self.deaf_after_sending)
