"""A tower: packets over any wire, with the echo removed and the tower kept awake."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from typing import NamedTuple, Protocol, Self, runtime_checkable

from rcxc.errors import UserError
from rcxhost.link.packets import (
    FILLER,
    HEADER,
    NORMAL,
    REPLY_GAP,
    Found,
    Line,
    PacketReader,
    frame,
)
from rcxhost.link.trace import TracingWire
from rcxhost.wire import Clock, UnpluggedError, WallClock, Wire

KEEP_ALIVE = 3.0  # A serial tower switches off about 5 s after it last sent.
WAKE_UP = 0.02
ECHO_DELAY = 0.15  # How late an echo may come: USB adapters hold bytes back.
STRAGGLE = 0.1  # While bytes keep coming this close together, a late reply is waited for ...
LONGEST_STRAGGLE = 0.5  # ... but only this much longer than it takes: a flickering lamp never ends.
TIME_GRAIN = 1e-6  # Less than this is rounding, and waiting for it might not move a simulated clock.
HASTY_REPLIES = 2  # This many replies faster than infrared allows show that the wire is not paced.


class TowerKind(Enum):
    SERIAL = "serial tower"  # It sleeps. Its echo may be whole, damaged or absent.
    USB = "USB tower"  # It neither sleeps nor echoes.
    TCP = "network tower"  # The server may echo.


@runtime_checkable
class SpeedControl(Protocol):
    """A wire whose tower can send at another speed."""

    fast_line: Line

    def set_line(self, line: Line) -> None: ...


@runtime_checkable
class RangeControl(Protocol):
    def set_long_range(self) -> bool: ...


class _Echo(NamedTuple):
    body: bytes
    due_by: float


class Tower:
    """Use `send` and `poll`, which never wait, or `ask`, which waits for one reply.

    All of them raise `UnpluggedError` until `reopen` has succeeded.
    """

    def __init__(
        self,
        wire: Wire,
        clock: Clock | None = None,
        *,
        kind: TowerKind = TowerKind.SERIAL,
        name: str = "tower",
        open_again: Callable[[], Wire] | None = None,
        trace: bool = False,
    ) -> None:
        self.clock = clock or WallClock()
        self.kind = kind
        self.name = name
        self.line = NORMAL
        self.free_at = self.clock.now()  # When our last packet has left, and a brick that sent can hear.
        self.bytes_heard = 0  # Echo and junk included.
        self.has_echoed = False  # During an `ask`, a packet came back whole but for its header.
        self.stray_bytes = 0  # Heard during an `ask` that failed, over and above the length of an echo.
        self._device = wire
        self._tracer = TracingWire(wire, self.clock, name) if trace else None
        self._open_again = open_again
        self._reader = PacketReader()
        self._echoes: list[_Echo] = []
        self._sending_until = self._awake_until = float("-inf")
        self._hasty_replies = 0
        self._is_reply_owed = False  # The last `ask` got none.
        self._long_range = False
        self._is_open = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def send(self, body: bytes) -> float:
        """Hand over a packet, and return the time at which it will have left."""
        self._write(frame(body, self.line))
        if self.kind is not TowerKind.USB:
            self._echoes.append(_Echo(body, self.free_at + ECHO_DELAY))
        return self.free_at

    def poll(self, timeout: float = 0.0) -> list[bytes]:
        """The bodies that others have sent. Waits at most `timeout` for a byte, not for a whole packet."""
        start = self.clock.now()
        bodies = [body for body in self._reader.feed(self._read(timeout)) if not self._take_echo(body)]
        while self._echoes and self._echoes[0].due_by < start:
            del self._echoes[0]
        if bodies:
            self.free_at = max(self.free_at, self.clock.now() + REPLY_GAP)
        return bodies

    def keep_alive(self) -> bool:
        """Send one filler byte if the tower is about to sleep, or has. Call it when no reply is due."""
        if self.kind is not TowerKind.SERIAL or self.clock.now() < self._awake_until:
            return False
        self._write(FILLER)
        self.free_at += WAKE_UP
        return True

    def ask(self, body: bytes, replies: Mapping[int, int], patience: float) -> bytes | None:
        """Send once, and wait for a body with one of these opcodes and lengths.

        `patience` is the time allowed on top of what the two packets take on air.
        """
        self.keep_alive()
        self._discard_input()
        packet, start = frame(body, self.line), self.clock.now()
        self._write(packet)
        least = self.free_at - start + self.line.air_time(max(replies.values()))
        is_paced = self._hasty_replies < HASTY_REPLIES
        reply = self._await_reply(packet, replies, start + patience + (least if is_paced else 0.0))
        now = self._sending_until = self.clock.now()
        is_hasty = now - start < len(packet) * self.line.byte_time / 2
        if reply is not None and not (is_hasty and self._is_reply_owed):
            self._hasty_replies = max(
                0, min(self._hasty_replies + (1 if is_hasty else -1), 2 * HASTY_REPLIES)
            )
        self.free_at = now + REPLY_GAP
        if reply is not None and self._is_reply_owed and is_paced and now < start + least:
            # It may be the late reply to the try before. Then this try is still on air, and will get its own.
            self.free_at = start + least + ECHO_DELAY
        self._is_reply_owed = reply is None
        return reply

    def forget_what_was_heard(self) -> None:
        self.bytes_heard, self.has_echoed, self.stray_bytes = 0, False, 0

    @property
    def fast_line(self) -> Line | None:
        """What fast mode is on this tower, if it has one."""
        return self._device.fast_line if isinstance(self._device, SpeedControl) else None

    def set_line(self, line: Line) -> None:
        if line != self.line and isinstance(self._device, SpeedControl):
            self._remark(f"{line.baud} baud")
            self.line = line  # First, so that it holds for a tower that is plugged in again.
            if self._is_open:
                self._device.set_line(line)

    def set_long_range(self) -> bool:
        """Whether it could be set. A serial tower has a switch on its front for this."""
        self._long_range = True
        return isinstance(self._device, RangeControl) and self._device.set_long_range()

    def reopen(self) -> bool:
        """Try once, without waiting, to get an unplugged tower back as it was set."""
        try:
            if self._open_again is not None:
                self.close()
                self._device = self._open_again()
                self._is_open = True
                if self._tracer:
                    self._tracer.wire = self._device
            self._read(0.0)
            if isinstance(self._device, SpeedControl):
                self._device.set_line(self.line)
            if self._long_range:
                self.set_long_range()
        except UserError:
            return False
        self._remark("plugged in")
        self._sending_until = self._awake_until = float("-inf")
        self.free_at = self.clock.now()
        return True

    def close(self) -> None:
        if self._is_open:
            with suppress(UnpluggedError):
                self._wire.close()
            self._is_open = False

    @property
    def _wire(self) -> Wire:
        if not self._is_open:
            raise UnpluggedError(f"the tower on {self.name} is not connected", "plug it in again")
        return self._tracer or self._device

    def _remark(self, text: str) -> None:
        if self._tracer:
            self._tracer.remark(text)

    def _write(self, data: bytes) -> None:
        start = max(self.clock.now(), self._sending_until)
        self._wire.write(data)
        self.free_at = self._sending_until = start + len(data) * self.line.byte_time
        self._awake_until = self.free_at + KEEP_ALIVE

    def _read(self, timeout: float) -> bytes:
        data = self._wire.read(max(0.0, timeout))
        self.bytes_heard += len(data)
        return data

    def _take_echo(self, body: bytes) -> bool:
        for index, echo in enumerate(self._echoes):
            if echo.body == body:
                del self._echoes[: index + 1]
                return True
        return False

    def _discard_input(self) -> None:
        """Wait until the air is free, so that nothing old passes for the next reply."""
        self._read(0.0)
        while (left := self.free_at - self.clock.now()) > TIME_GRAIN:
            self._read(left)

    def _await_reply(self, packet: bytes, replies: Mapping[int, int], deadline: float) -> bytes | None:
        reader = PacketReader(lambda start: replies.get(start[0]), self.line)
        heard, latest = bytearray(), deadline + self.line.air_time(max(replies.values())) + LONGEST_STRAGGLE

        def is_echo(found: Found) -> bool:
            """A block's data can spell out its own reply, which then comes back inside the echo."""
            spelled = frame(found.body, self.line)
            if spelled[len(HEADER) :] not in packet or self.kind is TowerKind.USB:
                return False
            echo_start = max(0, heard.find(packet[: len(HEADER) + 2]))
            return len(spelled) < found.end - echo_start <= len(packet)

        while True:
            left = min(deadline, latest) - self.clock.now()
            data, last = self._read(left), left <= TIME_GRAIN
            heard += data
            self.has_echoed = self.has_echoed or packet[len(HEADER) :] in heard
            for found in reader.scan(data, last=last):
                if not is_echo(found):
                    return found.body
            if last:
                self.stray_bytes += max(0, len(heard) - (0 if self.kind is TowerKind.USB else len(packet)))
                return None
            if data:
                deadline = max(deadline, self.clock.now() + STRAGGLE)
