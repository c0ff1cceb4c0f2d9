"""The compact protocol: one byte at a time, and the air left free unless there is something to say.

In order of urgency: a change; a call, after a strike, for whoever was hit; a repeat of a change, in case it
was lost; a request; a refresh of some item, which also shows the robots that the PC is alive.

The robots that answer calls are *quarry*, and the others *strikers*.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from rcx import codes
from rcx.codes import Phase
from rcxc.formats.opcodes import Op
from rcxhost.link.packets import air_time
from rcxhost.live.protocol.link import Link, Orders, Packet, next_in_turn, request_code
from rcxhost.live.protocol.proxy import LONE_SILENCES, Proxy
from rcxhost.live.protocol.reports import Report
from rcxhost.roster.linked import LinkTimings

PACKET_TIME = air_time(2)
GOOD_QUALITY = 0.9
REPEATS, POOR_LINK_REPEATS = 1, 4
SPARE_REPEATS = 2  # The last so many are seldom needed, and wait for a robot that may have been hit.
# LEGO's firmware holds one message, and needs this long to deal with one that is news, or that is not.
SLOW_CHANGE, SLOW_GAP = 0.1, 0.02
SLOW_REACTION = 0.04  # ... and this long to start a strike, or to count a hit.
CALLING_TIME = 0.1  # How long after the expected blow the calls go on.
CALL_GAP = 0.08
LONG_HOLD = 1.0  # A key held for longer keeps the calls going, so requests stop waiting for their end.
RETRIES = 4  # A robot that fails to answer is asked again this often before it must wait its turn.
RETRY_GAP = 0.25
JUST_AFTER, KEYS_AT_REST = PACKET_TIME + 0.035, 1.0  # Seconds since a key was sent.
EARLY, LATE = 0.75, 1.75  # Periods between which a request waits to follow a key.
OVERDUE = 3  # Periods after which a request or a refresh goes first: busy keys could fill the air.


@dataclass
class _Item:
    code: int
    to: Proxy | None = None
    changed_at: float = -math.inf
    sent_at: float = -math.inf
    is_changed: bool = True
    repeats: int = 0


class CompactLink(Link):
    def __init__(self, proxies: Sequence[Proxy], timings: LinkTimings, orders: Orders) -> None:
        super().__init__(proxies, timings, orders)
        self._settings = {item: _Item(code) for item, code in orders.settings().items()}
        self._orders = {proxy: _Item(_order_code(proxy, orders), proxy) for proxy in proxies}
        self._items = [*self._settings.values(), *self._orders.values()]
        self._quarry = tuple(proxy for proxy in proxies if proxy.answers_calls)
        self._strikers = [proxy for proxy in proxies if not proxy.answers_calls]
        self._has_slow_robots = any(proxy.is_slow for proxy in proxies)
        self._calm_at = self._quarry_calm_at = -math.inf  # When the robots have dealt with the last packet.
        self._next_call, self._last_call = math.inf, -math.inf
        self._calling_since = math.inf
        self._called_at = 0.0
        self._suspects: dict[Proxy, int] = {}  # To be asked as soon as may be, at most so many times.
        self._retries: list[Proxy] = []
        self._asked_at = self._refreshed_at = self._key_sent_at = -math.inf
        self._asked: Proxy | None = None
        self._asked_striker: Proxy | None = None
        self._is_strikers_turn = False

    def update(self, orders: Orders, now: float) -> None:
        super().update(orders, now)
        wanted = [*orders.settings().values(), *(_order_code(proxy, orders) for proxy in self._orders)]
        for item, code in zip(self._items, wanted, strict=True):
            if item.code != code:
                item.code = code
                _mark_changed(item, now)

    def hear_report(self, proxy: Proxy, report: Report, now: float) -> None:
        super().hear_report(proxy, report, now)
        self._suspects.pop(proxy, None)
        for other in self.proxies:
            # It may only have been the light that kept it from being heard.
            if other.misses > RETRIES and other.lone_silences < LONE_SILENCES and other not in self._retries:
                self._retries.append(other)
        is_behind = report.phase is not self.orders.phase
        if is_behind or report.restarted:
            # It has restarted, or was out of reach for a while, so it may have missed anything.
            for item in (*self._settings.values(), self._orders[proxy]):
                item.repeats = max(item.repeats, is_behind or item is not self._settings["phase"])

    def is_prompt_answer(self, proxy: Proxy) -> bool:
        is_call = self._question is not None and self._question.packet.is_call
        return is_call and not proxy.misses and not self._is_poor(self.proxies)

    def farewell(self) -> list[bytes]:
        hold, nobody = codes.PHASE + Phase.HOLD, codes.OPERATOR
        return [bytes([Op.MESSAGE, code]) for code in (hold, hold, nobody, nobody, hold, hold)]

    def request(self, proxy: Proxy) -> bytes:
        return bytes([Op.MESSAGE, request_code(proxy)])

    def _choose(self, now: float) -> Packet | None:
        if (
            self.orders.phase is Phase.PLAY
            and now - self._called_at >= self.call_period
            and not self._suspects
        ):
            self._next_call = min(self._next_call, now)
        periods = (now - self._asked_at) * 1000 / self.timings.request_ms if self.proxies else 0.0
        if periods >= OVERDUE:
            return self._request(self._whose_turn(), now)
        if changes := [item for item in self._items if item.is_changed]:
            return self._send(min(changes, key=lambda item: item.changed_at), now)
        if now >= max(self._next_call, self._quarry_calm_at):
            if periods >= 1 and now - self._calling_since > LONG_HOLD:
                return self._request(self._whose_turn(), now)
            return self._call(now)
        # A request is long, so none may stand in the way of a call.
        may_ask = self._next_call == math.inf and not self.awaited
        # Nor of a key, and the next key is never further off than just after one.
        since_key = now - self._key_sent_at
        is_wanted = self._suspects or (periods >= EARLY and since_key < JUST_AFTER)
        if may_ask and is_wanted and not self._is_poor(self.proxies):
            if now < self._quarry_calm_at:
                return None
            return self._request(self._take_suspect() if self._suspects else self._whose_turn(), now)
        if now < self._calm_at or now + PACKET_TIME > self._next_call:
            return None
        refreshes = (now - self._refreshed_at) * 1000 / self.timings.refresh_ms
        if refreshes >= OVERDUE:
            return self._refresh(now)
        if packet := self._synchronise(now) if self.awaited else self._mend_losses(now, may_ask):
            return packet
        if may_ask and periods >= (LATE if since_key < KEYS_AT_REST else 1):
            return self._request(self._whose_turn(), now)
        if refreshes >= 1 or (refreshes >= 0.5 and self._is_poor(self.proxies)):
            return self._refresh(now)
        return None

    def _synchronise(self, now: float) -> Packet:
        phase = self._settings["phase"]
        if phase.repeats and now - self._asked_at < RETRY_GAP:
            return self._send(phase, now)
        self._asked = self._next_awaited()
        if self._asked.misses:
            phase.repeats = 1
        return self._request(self._asked, now)

    def _mend_losses(self, now: float, may_ask: bool) -> Packet | None:
        repeats = [item for item in self._items if item.repeats]
        if may_ask and self._suspects and all(item.repeats <= SPARE_REPEATS for item in repeats):
            return self._request(self._take_suspect(), now)
        if repeats:
            return self._send(min(repeats, key=lambda item: item.sent_at), now)
        if acknowledgement := self._take_acknowledgement(now):
            proxy, code = acknowledgement
            # Until it is known to have arrived, a restart that draws the same life would pass unseen.
            if self.orders.phase is Phase.HOLD and proxy not in self._retries:
                self._retries.append(proxy)
            return self._packet(code, now, proxy)
        if may_ask and self._retries and now - self._asked_at >= RETRY_GAP:
            return self._request(self._retries.pop(0), now)
        return None

    def _send(self, item: _Item, now: float) -> Packet:
        concerned = [item.to] if item.to else self.proxies
        packet = self._packet(item.code, now, item.to)
        item.sent_at = now
        if not item.is_changed:
            item.repeats = max(0, item.repeats - 1)
            return packet
        item.is_changed = False
        if item.to is not None:
            self._key_sent_at = now
        item.repeats = POOR_LINK_REPEATS if self._is_poor(concerned) else REPEATS
        if any(proxy.is_slow for proxy in concerned):
            self._calm_at = now + PACKET_TIME + SLOW_CHANGE
        if any(proxy.is_slow and proxy in self._quarry for proxy in concerned):
            self._quarry_calm_at = self._calm_at
        if item.to in self._strikers and self._is_striking(item.to) and self._quarry:
            if self._next_call == math.inf:
                self._calling_since = now
            # The first call arrives just after the blow has been counted.
            slow_steps = item.to.is_slow + any(proxy.is_slow for proxy in self._quarry)
            counted = now + PACKET_TIME + self.timings.strike_ms / 1000 + slow_steps * SLOW_REACTION
            self._next_call = min(self._next_call, counted - PACKET_TIME / 2)
            self._last_call = counted + CALLING_TIME
        return packet

    def _refresh(self, now: float) -> Packet:
        def staleness(item: _Item) -> float:
            """A player feels a lost order or phase at once, so those come round more often."""
            is_steered = item.to is not None and self.orders.robots[item.to.number] != codes.FREE
            return (now - item.sent_at) * (3 if is_steered or item is self._settings["phase"] else 1)

        self._refreshed_at = now
        return self._send(max(self._items, key=staleness), now)

    def _call(self, now: float) -> Packet:
        if any(map(self._is_striking, self._strikers)):
            # A held key strikes again and again.
            self._last_call = max(self._last_call, now + self.timings.strike_ms / 1000)
        self._called_at = now
        self._next_call = now + CALL_GAP if now + CALL_GAP <= self._last_call else math.inf
        return self._packet(codes.CALL, now)._replace(asks=self._quarry, is_call=True)

    def _request(self, proxy: Proxy, now: float) -> Packet:
        self._asked_at = now
        delay = max(0.0, self._calm_at - now - PACKET_TIME) if proxy.is_slow else 0.0
        return self._packet(request_code(proxy), now, proxy)._replace(asks=(proxy,), delay=delay)

    def _packet(self, code: int, now: float, to: Proxy | None = None) -> Packet:
        if self._has_slow_robots:
            self._calm_at = max(self._calm_at, now + PACKET_TIME + SLOW_GAP)
            self._quarry_calm_at = max(self._quarry_calm_at, now + PACKET_TIME + SLOW_GAP)
        return Packet(bytes([Op.MESSAGE, code]), to)

    def _whose_turn(self) -> Proxy:
        """Strikers get every second request, since they answer no calls."""
        self._is_strikers_turn = not self._is_strikers_turn
        if self._strikers and (self._is_strikers_turn or not self._quarry):
            self._asked_striker = next_in_turn(self._strikers, self._asked_striker)
            return self._asked_striker
        self._asked = next_in_turn(self._quarry, self._asked)
        return self._asked

    def _on_answer(self, proxy: Proxy, packet: Packet, now: float) -> None:
        if packet.is_call and len(self._strikers) == 1 and not self._is_striking(self._strikers[0]):
            self._next_call = math.inf

    def _on_silence(self, packet: Packet, is_garbled: bool, now: float) -> None:
        if not packet.is_call:
            if (proxy := packet.asks[0]).misses <= RETRIES and proxy not in self._retries:
                self._retries.append(proxy)
        elif is_garbled or (self._next_call == math.inf and self._is_poor(self._quarry)):
            # Two robots answered at once, or an answer may have been lost.
            self._suspects = {proxy: 1 + RETRIES * (proxy.misses <= 2 * RETRIES) for proxy in self._quarry}

    def _take_suspect(self) -> Proxy:
        proxy = next(iter(self._suspects))
        if tries := self._suspects.pop(proxy) - 1:
            self._suspects[proxy] = tries
        return proxy

    def _is_striking(self, striker: Proxy) -> bool:
        return self.orders.phase is Phase.PLAY and self.orders.has_action(striker.number)

    def _is_poor(self, proxies: Sequence[Proxy]) -> bool:
        """Robots that are gone altogether say nothing of the link, unless all are."""
        present = [proxy.quality for proxy in proxies if proxy.misses <= RETRIES]
        return not present or sum(present) < GOOD_QUALITY * len(present)


def _order_code(proxy: Proxy, orders: Orders) -> int:
    return codes.first_code(proxy.number) + orders.robots[proxy.number]


def _mark_changed(item: _Item, now: float) -> None:
    """An item that changes again while it waits keeps its place in the queue."""
    if not item.is_changed:
        item.is_changed, item.changed_at = True, now
