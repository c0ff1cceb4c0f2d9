"""A serial tower, as the PC sees it."""

from enum import Enum, auto
from functools import partial

from rcxc.formats.opcodes import Op
from rcxhost.link.packets import FAST, Line
from rcxhost.sim.air import Air, Position, Station, Transmission
from rcxhost.sim.brick.devices.receiver import scan
from rcxhost.wire import UnpluggedError

BATCH = 3  # Bytes that reach the PC together, as through a USB adapter.
BUFFER = 4096  # Bytes that the PC's driver keeps while nobody reads.
DAMAGED_SHARE = 0.1  # Of the bytes in a damaged echo.


class Echo(Enum):
    """A tower hears itself. Home-made ones may do so badly, or not at all."""

    WHOLE = auto()
    DAMAGED = auto()
    ABSENT = auto()


class VirtualTower(Station):
    """A `Wire`. Its receiver switches off `sleep_after` seconds after it last sent, and starts that way.

    With `any_speed` it always keeps to its brick's speed: a pseudo-terminal or a socket has none of its own.
    """

    is_tower = True
    fast_line = FAST

    def __init__(
        self,
        air: Air,
        name: str = "tower",
        position: Position | None = None,
        echo: Echo = Echo.WHOLE,
        sleep_after: float | None = 5.0,
        any_speed: bool = False,
    ) -> None:
        super().__init__(air, name, position)
        self.echo = echo
        self.sleep_after = sleep_after
        self.any_speed = any_speed
        self.long_range = True
        self.is_plugged_in = True
        self._timeline = air.timeline
        self._arrived = bytearray()
        self._free_at = 0.0
        self._last_sent = -float("inf")
        self._unpluggings = 0

    def write(self, data: bytes) -> None:
        self._check_cable()
        if self.any_speed:
            self.line = next((each.line for each in self.air.stations if not each.is_tower), self.line)
        # Each packet travels alone, so that a brick acts on one before the next has arrived.
        start = 0
        for body, end in (*scan(bytes(data), self.line.complements).packets, (b"", len(data))):
            if start < end:
                moment, seconds = (
                    max(self._free_at, self._timeline.now()),
                    (end - start) * self.line.byte_time,
                )
                # Even on instant air, a program needs time to take one message before the next.
                self._free_at = moment + (
                    seconds if body[:1] == bytes([Op.MESSAGE]) else self.air.wait(seconds)
                )
                send = partial(self._send, bytes(data[start:end]), self.line, self._unpluggings)
                self._timeline.call_at(moment, send)
            start = end

    def read(self, timeout: float) -> bytes:
        if timeout > 0:
            self._timeline.run_until(self._timeline.now() + timeout, self._has_news)
        self._check_cable()
        data = bytes(self._arrived)
        self._arrived.clear()
        return data

    def close(self) -> None:
        """Like a real port, it lets what was written leave, and may be opened again."""
        self._arrived.clear()

    def set_line(self, line: Line) -> None:
        self._check_cable()
        self.line = line

    def unplug(self) -> None:
        """Pull the cable. Packets that have not begun are lost."""
        self.is_plugged_in = False
        self._unpluggings += 1
        self._arrived.clear()
        self._free_at = self._timeline.now()

    def plug_in(self) -> None:
        self.is_plugged_in = True

    def hear(self, transmission: Transmission) -> None:
        self._pass_on(transmission, 0.0 if self.any_speed or self.shares_speed(transmission.line) else 1.0)

    def _has_news(self) -> bool:
        return bool(self._arrived) or not self.is_plugged_in

    def _check_cable(self) -> None:
        if not self.is_plugged_in:
            raise UnpluggedError(f"the {self.name} has been unplugged", "plug it in again")

    def _send(self, data: bytes, line: Line, unpluggings: int) -> None:
        if unpluggings == self._unpluggings:
            transmission = self.air.send(self, data, line, self.air.wait(line.byte_time))
            self._last_sent = transmission.end
            if self.echo is not Echo.ABSENT:
                self._pass_on(transmission, DAMAGED_SHARE if self.echo is Echo.DAMAGED else 0.0)

    def _pass_on(self, transmission: Transmission, damage: float) -> None:
        """The first byte comes alone, since that is what a PC waits for."""
        length = len(transmission.data)
        ends = [*range(1, length, BATCH), length] if transmission.byte_time else [length]
        for start, end in zip([0, *ends], ends, strict=False):
            moment = transmission.start + end * transmission.byte_time
            self._timeline.call_at(moment, partial(self._receive, transmission, start, end, damage))

    def _receive(self, transmission: Transmission, start: int, end: int, damage: float) -> None:
        now = self._timeline.now()
        is_asleep = self.sleep_after is not None and now > self._last_sent + self.sleep_after
        if is_asleep or not self.is_plugged_in:
            return
        data = transmission.data[start:end]
        if now >= transmission.spoilt_from:
            damage = 1.0
        if damage:
            chance = self.air.chance
            data = bytes(
                byte ^ chance.randrange(1, 256) if chance.random() < damage else byte for byte in data
            )
        self._arrived += data[: BUFFER - len(self._arrived)]
