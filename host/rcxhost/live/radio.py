"""Carries a `Link`'s packets over a pool of towers, of which only one sends at a time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rcxhost.link.packets import REPLY_GAP, frame
from rcxhost.link.towers import Tower
from rcxhost.live.protocol.link import Link, Packet
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.towers import TowerPool
from rcxhost.wire import UnpluggedError

ROUTES_KEPT = 500
HANDOVER = 0.005  # Two ports do not start sending equally promptly.


@dataclass
class _Receiver:
    bytes_heard: int = 0
    echo_left: int = 0
    has_echo: bool = False  # Our last packet came back, from this tower or from the other.


class Radio:
    def __init__(self, towers: TowerPool, link: Link, hear: Callable[[bytes, float], Proxy | None]) -> None:
        """`hear` is given each packet with its time, and says which robot sent it."""
        self._towers = towers
        self._link = link
        self._hear = hear
        self._clock = towers.clock
        self._receivers = {tower: _Receiver() for tower in towers.all}
        self._sent_by = -math.inf
        self._last_sent: dict[int | bytes, tuple[bytes, int]] = {}

    def listen(self, timeout: float) -> None:
        """Pass on what has been heard, after waiting at most `timeout` for it."""
        for index, (tower, receiver) in enumerate(self._receivers.items()):
            if not self._towers.is_ready(tower):
                continue
            try:
                bodies = tower.poll(timeout)
            except UnpluggedError:
                self._towers.lose(tower)
                continue
            timeout = 0.0
            if tower.bytes_heard == receiver.bytes_heard:
                continue
            now = self._clock.now()
            if stray := self._stray_bytes(receiver, tower.bytes_heard, now):
                self._link.hear_bytes(stray, now)
            for body in bodies:
                if (proxy := self._hear(body, now)) is not None:
                    proxy.tower = index
        if timeout:
            self._clock.sleep(timeout)

    def speak(self) -> None:
        """Send the link's next packet, if it has one."""
        now = self._clock.now()
        if now < self._sent_by + (HANDOVER if len(self._receivers) > 1 else 0.0):
            return
        working = self._towers.working
        for tower in working:
            try:
                if tower.keep_alive():
                    self._sent_by = tower.free_at
                    return
            except UnpluggedError:
                self._towers.lose(tower)
                return
        if working and (packet := self._link.next_packet(now)) is not None:
            self._send(packet.body, self._route(packet, working))

    def stop_robots(self) -> None:
        """Send the link's farewell through every tower, and wait until it has left."""
        for body in self._link.farewell():
            for tower in self._towers.working:
                self._wait_for_free_air()
                self._send(body, tower)
        self._wait_for_free_air()

    def _wait_for_free_air(self) -> None:
        self._clock.sleep(max(0.0, self._sent_by + REPLY_GAP - self._clock.now()))

    def _route(self, packet: Packet, working: Sequence[Tower]) -> Tower:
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

    def _send(self, body: bytes, tower: Tower) -> None:
        try:
            self._sent_by = tower.send(body)
        except UnpluggedError:
            self._towers.lose(tower)
        for receiver in self._receivers.values():
            receiver.echo_left, receiver.has_echo = len(frame(body)), False

    def _stray_bytes(self, receiver: _Receiver, bytes_heard: int, now: float) -> int:
        """How many of the new bytes are not our own. What comes while we send can only be an echo."""
        count, receiver.bytes_heard = bytes_heard - receiver.bytes_heard, bytes_heard
        receiver.has_echo = receiver.has_echo or now <= self._sent_by
        echoed = min(count, receiver.echo_left) if receiver.has_echo else 0
        receiver.echo_left -= echoed
        return count - echoed
