"""The thesis's protocol: one packet for four robots, back to back, and every tenth one asks for a report."""

from collections.abc import Sequence

from rcx import codes
from rcx.codes import Move, Phase
from rcxc.formats.opcodes import Op
from rcxhost.live.protocol.link import Link, Orders, Packet, next_in_turn, request_code
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.roster.linked import LinkTimings

SYNC_EVERY = 2  # While the game waits for reports, every second packet asks for one.
FAREWELLS = 3


class ClassicLink(Link):
    def __init__(self, proxies: Sequence[Proxy], timings: LinkTimings, orders: Orders) -> None:
        super().__init__(proxies, timings, orders)
        self._since_request = 0
        self._asked: Proxy | None = None
        self._turn = 0
        self._changed: dict[str, int] = {}

    def update(self, orders: Orders, now: float) -> None:
        before = self.orders.settings()
        self._changed |= {item: code for item, code in orders.settings().items() if code != before[item]}
        super().update(orders, now)

    def farewell(self) -> list[bytes]:
        stop = [Move.STOP] * codes.CLASSIC_ROBOTS
        return [bytes([Op.STORE, codes.PHASE + Phase.HOLD, *stop])] * FAREWELLS

    def request(self, proxy: Proxy) -> bytes:
        return self._body(request_code(proxy))

    def _choose(self, now: float) -> Packet:
        self._since_request += 1
        if self.proxies and self._since_request >= (
            SYNC_EVERY if self.awaited else self.timings.request_every
        ):
            self._since_request = 0
            self._asked = self._next_awaited() if self.awaited else next_in_turn(self.proxies, self._asked)
            return Packet(self.request(self._asked), self._asked, (self._asked,))
        return Packet(self._body(self._main_command(now)))

    def _main_command(self, now: float) -> int:
        if self._changed:
            return self._changed.pop(next(iter(self._changed)))
        if not self.awaited and (acknowledgement := self._take_acknowledgement(now)):
            return acknowledgement[1]
        phase, *others = self.orders.settings().values()
        self._turn += 1
        return phase if self._turn % 2 or self.awaited else others[self._turn // 2 % len(others)]

    def _body(self, main_command: int) -> bytes:
        orders = (self.orders.robots.get(n, codes.FREE) for n in range(1, codes.CLASSIC_ROBOTS + 1))
        return bytes([Op.STORE, main_command, *orders])
