"""A tower: packets over any wire, with the echo removed and the tower kept awake."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from typing import NamedTuple, Protocol, Self, runtime_checkable

from rcxc.errors import UserError
from rcxhost.link.packets import FILLER, HEADER, NORMAL, REPLY_GAP, Line, PacketReader, frame
from rcxhost.link.towers.echo import Reply, ReplyFinder
from rcxhost.link.trace import TracingWire
from rcxhost.wire import Clock, UnpluggedError, WallClock, Wire

KEEP_ALIVE = 3.0  # A serial tower switches off about 5 s after it last sent.
WAKE_UP = 0.02
ECHO_DELAY = 0.15  # How late an echo may come: USB adapters hold bytes back.
STRAGGLE = 0.1  # While bytes keep coming this close together, a late reply is waited for ...
LONGEST_STRAGGLE = 0.5  # ... but only this much longer than it takes: a flickering lamp never ends.
LONGEST_LAG = 1.0  # Of a wire that is always late, such as one over a network.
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
        self._unanswered_since = math.inf
        self._lag: float | None = None  # How long the wire holds every byte back. The first reply shows it.
        self._last_request = b""  # Its echo may come during the next `ask`.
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
        packet, is_retry = frame(body, self.line), self._unanswered_since < math.inf
        if is_retry and packet == self._last_request and (pause := self.free_at - self.clock.now()) > 0:
            self.clock.sleep(pause)  # What comes meanwhile may be the late reply.
        else:
            self._discard_input()
        start = self.clock.now()
        self._write(packet)
        sent_by, reply_time = self.free_at, self.line.air_time(max(replies.values()))
        is_paced = self._hasty_replies < HASTY_REPLIES
        due = sent_by + reply_time if is_paced else start
        echoes = [] if self.kind is TowerKind.USB else [self._last_request, packet]
        new_finder = partial(ReplyFinder, replies, self.line, echoes, sent_by if is_paced else start)
        finder, deadline = new_finder(), due + patience + (self._lag or 0.0)
        reply = self._await_reply(finder, deadline, deadline + reply_time + LONGEST_STRAGGLE)
        if reply is not None and self._lag is None:
            self._lag = self._measure_lag(new_finder, start, due)
        self._sending_until, self._last_request = self.clock.now(), packet
        self.free_at = self._sending_until + REPLY_GAP
        self.has_echoed = self.has_echoed or packet[len(HEADER) :] in finder.heard
        if reply is None:
            self.stray_bytes += max(0, len(finder.heard) - (len(packet) if echoes else 0))
            self._unanswered_since = min(self._unanswered_since, start)
            return None
        is_hasty = reply.arrived - start < len(packet) * self.line.byte_time / 2
        if not (is_hasty and is_retry):
            self._hasty_replies = max(
                0, min(self._hasty_replies + (1 if is_hasty else -1), 2 * HASTY_REPLIES)
            )
        if is_retry and reply.arrived < due:
            # It may be the late reply to the try before. Then this try is still on air, and will get its own.
            self.free_at = max(self.free_at, due + ECHO_DELAY)
        self._unanswered_since = math.inf
        return reply.body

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

    def _measure_lag(self, new_finder: Callable[[], ReplyFinder], start: float, due: float) -> float:
        """If earlier tries were late and not lost, more replies follow, and the last is this try's own."""
        lag = 0.0
        if self._unanswered_since < start:
            end = self.clock.now() + min(start - self._unanswered_since, LONGEST_LAG) + STRAGGLE
            while reply := self._await_reply(new_finder(), end, end):
                lag = max(lag, reply.arrived - due)
        return lag

    def _await_reply(self, finder: ReplyFinder, deadline: float, latest: float) -> Reply | None:
        while True:
            left = min(deadline, latest) - self.clock.now()
            data, last = self._read(left), left <= TIME_GRAIN
            reply = finder.feed(data, self.clock.now(), last=last)
            if reply or last:
                return reply
            if data:
                deadline = max(deadline, self.clock.now() + STRAGGLE)
