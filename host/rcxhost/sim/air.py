"""Infrared: one channel that all bricks and towers share."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from rcxhost.link.packets import NORMAL, Line
from rcxhost.sim.timeline import Timeline

Position = Callable[[], Sequence[float]]  # Two or three coordinates, in metres.

# Metres at which nothing arrives any more. At half as far, one packet in 16 is lost.
SHORT_REACH = 3.0
LONG_REACH = 10.0
FALL_OFF = 4
SUNLIGHT_AT_BRICKS = 0.1  # A tower is brighter than a brick, so daylight drowns fewer of its packets.
_NO_TIME = 1e-7  # Packets that are sent back to back do not overlap.


@dataclass(eq=False, slots=True)
class Transmission:
    sender: "Station"
    data: bytes
    line: Line
    start: float
    byte_time: float
    spoilt_from: float = math.inf  # When another one began to overlap it.
    audience: list["Station"] | None = None  # Those that it reaches, once that is settled.

    @property
    def end(self) -> float:
        return self.start + len(self.data) * self.byte_time

    @property
    def from_tower(self) -> bool:
        return self.sender.is_tower


# What the receivers get in place of a transmission: bytes, and pauses in seconds. None leaves it alone.
Tamper = Callable[[Transmission], Iterable[bytes | float] | None]


class Station(ABC):
    """A tower's or a brick's lamp and receiver."""

    is_tower = False

    def __init__(self, air: "Air", name: str, position: Position | None) -> None:
        self.air = air
        self.name = name
        self.position = position
        self.line = NORMAL
        self.long_range = False
        self.bytes_sent = 0
        air.stations.append(self)

    @property
    def hears_from_start(self) -> bool:
        """Whether it is told of a transmission at the start, and takes bytes as they come, or at the end."""
        return self.is_tower

    def move_to(self, air: "Air") -> None:
        self.air.stations.remove(self)
        self.air = air
        air.stations.append(self)

    @abstractmethod
    def hear(self, transmission: Transmission) -> None: ...

    def shares_speed(self, line: Line) -> bool:
        return (line.baud, line.parity) == (self.line.baud, self.line.parity)


class Air:
    """`loss` is the share of packets lost each way, and `sunlight` runs from 0 to 1.

    When `instant`, a tower's packets and the replies to them take no time, though they are counted in full.
    """

    def __init__(self, timeline: Timeline, loss: float = 0.0, instant: bool = False) -> None:
        self.timeline = timeline
        self.loss = loss
        self.sunlight = 0.0
        self.instant = instant
        self.tamper: Tamper | None = None
        self.stations: list[Station] = []
        self.packets = 0
        self.bytes_sent = 0
        self.air_time = 0.0
        self.collisions = 0
        self.chance = timeline.random("air")
        self._watchers: list[Callable[[Transmission], object]] = []
        self.under_way: list[Transmission] = []

    def watch(self, watcher: Callable[[Transmission], object]) -> None:
        """Call `watcher` as each transmission starts."""
        self._watchers.append(watcher)

    def wait(self, seconds: float) -> float:
        """How long something takes that a tool at the tower would have to wait for."""
        return 0.0 if self.instant else seconds

    def send(
        self, sender: Station, data: bytes, line: Line, byte_time: float, follows: Transmission | None = None
    ) -> Transmission:
        """Start to send now. Bytes that continue the packet of `follows` are lost or heard with it."""
        transmission = Transmission(sender, data, line, self.timeline.now(), byte_time)
        transmission.audience = follows.audience if follows else None
        self.packets += follows is None
        self.bytes_sent += len(data)
        self.air_time += len(data) * line.byte_time
        sender.bytes_sent += len(data)
        self._occupy(transmission)
        for watcher in self._watchers:
            watcher(transmission)
        pieces = self.tamper(transmission) if self.tamper else None
        if pieces is None:
            self._spread(transmission)
        else:
            self._send_pieces(transmission, pieces)
        return transmission

    def _send_pieces(self, original: Transmission, pieces: Iterable[bytes | float]) -> None:
        def begin(piece: Transmission) -> None:
            self._occupy(piece)
            self._spread(piece)

        start = original.start
        for item in pieces:
            if isinstance(item, int | float):
                start += item
            elif item:
                piece = Transmission(original.sender, bytes(item), original.line, start, original.byte_time)
                self.timeline.call_at(start, partial(begin, piece))
                start = piece.end

    def _occupy(self, transmission: Transmission) -> None:
        now = transmission.start
        self.under_way = [other for other in self.under_way if other.end > now + _NO_TIME]
        rivals = [other for other in self.under_way if other.sender is not transmission.sender]
        if rivals:
            self.collisions += 1
            for spoilt in (transmission, *rivals):
                spoilt.spoilt_from = min(spoilt.spoilt_from, now)
        self.under_way.append(transmission)

    def _spread(self, transmission: Transmission) -> None:
        sender = transmission.sender
        if transmission.audience is None:
            origin = sender.position() if sender.position else None
            others = (station for station in self.stations if station is not sender)
            transmission.audience = [other for other in others if self._reaches(sender, origin, other)]
        bricks = []
        for station in transmission.audience:
            if station.hears_from_start:
                station.hear(transmission)
            else:
                bricks.append(station)
        if bricks:
            self.timeline.call_at(transmission.end, partial(_deliver, transmission, bricks))

    def _reaches(self, sender: Station, origin: Sequence[float] | None, receiver: Station) -> bool:
        glare = self.sunlight * (1 if receiver.is_tower and not sender.is_tower else SUNLIGHT_AT_BRICKS)
        share = (1 - self.loss) * (1 - glare)
        if origin is not None and receiver.position is not None:
            distance = math.dist((*origin, 0)[:3], (*receiver.position(), 0)[:3])
            share *= 1 - min(distance / (LONG_REACH if sender.long_range else SHORT_REACH), 1) ** FALL_OFF
        return share >= 1 or self.chance.random() < share


def _deliver(transmission: Transmission, bricks: list[Station]) -> None:
    # This also makes a sender deaf: whatever arrives while it sends overlaps its own packet.
    if transmission.spoilt_from == math.inf:
        for brick in bricks:
            brick.hear(transmission)
