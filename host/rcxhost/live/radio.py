"""One or more towers as one radio. Only one sends at a time, and any may be unplugged and come back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rcxhost.games.hammer.game import Game
from rcxhost.link.packets import REPLY_GAP, frame
from rcxhost.link.towers import Tower
from rcxhost.live.protocol.link import Packet
from rcxhost.wire import Clock, UnpluggedError

REOPEN_SECONDS = 0.5
ROUTES_KEPT = 500
HANDOVER = 0.005  # Two ports do not start sending equally promptly.


@dataclass
class Station:
    tower: Tower
    is_plugged_in: bool = True
    reopen_at: float = -math.inf
    bytes_heard: int = 0
    echo_left: int = 0
    has_echo: bool = False  # Our last packet came back, from this tower or from the other.


class Radio:
    def __init__(self, towers: Sequence[Tower], clock: Clock) -> None:
        self.stations = [Station(tower) for tower in towers]
        self._clock = clock
        self._sent_by = -math.inf
        self._last_sent: dict[int | bytes, tuple[bytes, int]] = {}
        for station in self.stations:
            station.tower.set_long_range()

    def listen(self, game: Game, timeout: float) -> None:
        """Give the game what has been heard, after waiting at most `timeout` for it."""
        for index, station in enumerate(self.stations):
            if not self._is_ready(station):
                continue
            try:
                bodies = station.tower.poll(timeout)
            except UnpluggedError:
                self._lose(station)
                continue
            timeout = 0.0
            if station.tower.bytes_heard == station.bytes_heard:
                continue
            now = self._clock.now()
            if stray := self._stray_bytes(station, now):
                game.link.hear_bytes(stray, now)
            for body in bodies:
                if (proxy := game.hear(body, now)) is not None:
                    proxy.tower = index
        if timeout:
            self._clock.sleep(timeout)

    def speak(self, game: Game) -> None:
        """Send the link's next packet, if it has one."""
        now = self._clock.now()
        if now < self._sent_by + (HANDOVER if len(self.stations) > 1 else 0.0):
            return
        working = [station for station in self.stations if station.is_plugged_in]
        for station in working:
            try:
                if station.tower.keep_alive():
                    self._sent_by = station.tower.free_at
                    return
            except UnpluggedError:
                self._lose(station)
                return
        if working and (packet := game.link.next_packet(now)) is not None:
            self._send(packet.body, self._route(packet, working))

    def broadcast(self, bodies: Sequence[bytes]) -> None:
        """Send each through every tower, and wait until all have left."""
        for body in bodies:
            for station in self.stations:
                if station.is_plugged_in:
                    self._wait_for_free_air()
                    self._send(body, station)
        self._wait_for_free_air()

    def close(self) -> None:
        for station in self.stations:
            station.tower.close()

    def _wait_for_free_air(self) -> None:
        self._clock.sleep(max(0.0, self._sent_by + REPLY_GAP - self._clock.now()))

    def _route(self, packet: Packet, working: list[Station]) -> Station:
        """A robot is first tried by the tower that last heard it. Each repeat goes by the next tower."""
        proxy = packet.to
        if proxy is not None and packet.asks:
            turn = proxy.tower + proxy.misses
        else:
            topic = proxy.number if proxy else packet.body
            last_body, turn = self._last_sent.get(topic, (b"", 0))
            turn = proxy.tower if proxy and packet.body != last_body else turn + 1
            if len(self._last_sent) > ROUTES_KEPT:
                self._last_sent.clear()
            self._last_sent[topic] = (packet.body, turn)
        return working[turn % len(working)]

    def _send(self, body: bytes, sender: Station) -> None:
        try:
            self._sent_by = sender.tower.send(body)
        except UnpluggedError:
            self._lose(sender)
        for station in self.stations:
            station.echo_left, station.has_echo = len(frame(body)), False

    def _stray_bytes(self, station: Station, now: float) -> int:
        """How many of the new bytes are not our own. What comes while we send can only be an echo."""
        count, station.bytes_heard = (
            station.tower.bytes_heard - station.bytes_heard,
            station.tower.bytes_heard,
        )
        station.has_echo = station.has_echo or now <= self._sent_by
        echoed = min(count, station.echo_left) if station.has_echo else 0
        station.echo_left -= echoed
        return count - echoed

    def _is_ready(self, station: Station) -> bool:
        if not station.is_plugged_in and self._clock.now() >= station.reopen_at:
            station.reopen_at = self._clock.now() + REOPEN_SECONDS
            station.is_plugged_in = station.tower.reopen()
        return station.is_plugged_in

    def _lose(self, station: Station) -> None:
        station.is_plugged_in, station.reopen_at = False, self._clock.now() + REOPEN_SECONDS
