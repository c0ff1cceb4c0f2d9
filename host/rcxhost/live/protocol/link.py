"""What both protocols share: the state that the robots should be in, and taking turns on the air."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rcx import codes
from rcx.codes import Phase
from rcxhost.link.packets import REPLY_GAP, air_time
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.protocol.reports import Report
from rcxhost.roster.linked import LinkTimings

# From the end of a request until the first bytes of its reply have come through the tower.
QUICK_REPLY, SLOW_REPLY = 0.03, 0.06
PATIENT_REPLY = 0.2  # Outside play, which is when we learn how long a tower holds bytes back.
LATENCY_MARGIN = 0.008
BYTE_GAP = 0.025  # A reply is over when no byte has come for so long.
FRESH = 1.5  # Seconds. Nobody restarts a brick faster.
WITNESS_EVERY = 4  # While awaited robots are silent, one request in so many goes to another.
GARBLED_BYTES = 6  # Fewer than these are not the wreck of a reply.


class Orders(NamedTuple):
    """The whole state that the robots should be in."""

    phase: Phase
    operator: int  # The number of the robot that the operator steers, or 0.
    power: int
    stun_seconds: int
    robots: dict[int, int]  # An order for each robot's number.
    commands: Mapping[int, int] = {}  # Likewise, if the game has commands of its own.

    def has_action(self, number: int) -> bool:
        return codes.ACTION <= self.robots[number] < codes.FREE

    def settings(self) -> dict[str, int]:
        """The code of each item but the orders."""
        return {
            "phase": codes.PHASE + self.phase,
            "operator": codes.OPERATOR + self.operator,
            "power": codes.POWER + self.power // codes.POWER_STEP - 1,
            "stun": codes.STUN + self.stun_seconds,
            **{f"command {n}": codes.first_command(n) + command for n, command in self.commands.items()},
        }


class Packet(NamedTuple):
    body: bytes
    to: Proxy | None = None  # If it is for one robot only.
    asks: tuple[Proxy, ...] = ()  # Who may reply.
    is_call: bool = False  # Silence is an answer too.
    delay: float = 0.0  # For which the robot that is asked will still be busy.


@dataclass
class _Question:
    packet: Packet
    sent_by: float
    latest: float  # However much noise there is.
    first_byte_at: float | None = None
    stray_bytes: int = 0
    is_open: bool = True


class Link(ABC):
    """Ask `next_packet` often, send what it gives at once, and pass on all that is heard."""

    def __init__(self, proxies: Sequence[Proxy], timings: LinkTimings, orders: Orders) -> None:
        self.proxies = proxies
        self.timings = timings
        self.orders = orders
        self.awaited: Sequence[Proxy] = ()  # Those whose report the game is waiting for.
        self.call_period = math.inf  # In play, so often it asks whether any robot has counted something.
        self._quiet_until = -math.inf
        self._question: _Question | None = None
        self._acknowledgements: dict[Proxy, float] = {}  # With the time of the report that asked.
        self._awaited_asked: Proxy | None = None
        self._witness: Proxy | None = None
        self._awaited_turns = 0

    def update(self, orders: Orders, now: float) -> None:
        if orders.phase is Phase.RESET and self.orders.phase is not Phase.RESET:
            self._acknowledgements.clear()  # They would reach the lives that the reset begins.
        self.orders = orders

    def next_packet(self, now: float) -> Packet | None:
        if now < self._quiet_until:
            return None
        if (question := self._question) is not None and question.is_open:
            question.is_open = False
            is_garbled = question.stray_bytes >= GARBLED_BYTES
            if not question.packet.is_call:
                question.packet.asks[0].note_miss(is_garbled)
            self._on_silence(question.packet, is_garbled, now)
        if (packet := self._choose(now)) is None:
            return None
        self._quiet_until = sent_by = now + air_time(len(packet.body))
        self._question = None
        if packet.asks:
            self._quiet_until += packet.delay + max(map(self._reply_wait, packet.asks))
            latest = self._quiet_until + air_time(codes.REPORT_LENGTH) + PATIENT_REPLY
            self._question = _Question(packet, sent_by, latest)
        return packet

    def hear_bytes(self, count: int, now: float) -> None:
        """Bytes that are no echo have come. They may be the start of a reply, so keep the air free."""
        if (question := self._question) is not None and question.sent_by < now < question.latest:
            question.stray_bytes += count
            question.first_byte_at = question.first_byte_at or now
            self._quiet_until = max(self._quiet_until, now + BYTE_GAP)

    def hear_report(self, proxy: Proxy, report: Report, now: float) -> None:
        is_about_to_reset = self.orders.phase is Phase.RESET and report.phase is not Phase.RESET
        if report.restarted and not is_about_to_reset:
            self._acknowledgements[proxy] = now
        for other in self.proxies:
            if other is not proxy:
                other.note_other_answer()
        question = self._question
        if question is not None and proxy in question.packet.asks:
            proxy.note_answer((question.first_byte_at or now) - question.sent_by - question.packet.delay)
            self._question = None
            self._quiet_until = now + REPLY_GAP
            self._on_answer(proxy, question.packet, now)
        else:
            self._quiet_until = max(self._quiet_until, now + REPLY_GAP)

    def is_prompt_answer(self, proxy: Proxy) -> bool:
        """Whether a report that comes from it now tells of a hit of the last moment."""
        return False

    def _reply_wait(self, proxy: Proxy) -> float:
        if self.timings.reply_wait_ms:
            return self.timings.reply_wait_ms / 1000
        if self.awaited and (proxy.report is None or proxy.misses):
            return PATIENT_REPLY
        usual = SLOW_REPLY if proxy.is_slow else QUICK_REPLY
        return max(usual, min(proxy.latency + LATENCY_MARGIN, PATIENT_REPLY))

    def _next_awaited(self) -> Proxy:
        """Now and then one that has answered already: only that tells a silent robot from a blinded tower."""
        self._awaited_turns += 1
        others = [proxy for proxy in self.proxies if proxy not in self.awaited]
        if others and self._awaited_turns % WITNESS_EVERY == 0 and all(p.misses > 1 for p in self.awaited):
            self._witness = next_in_turn(others, self._witness)
            return self._witness
        self._awaited_asked = next_in_turn(self.awaited, self._awaited_asked)
        return self._awaited_asked

    def _take_acknowledgement(self, now: float) -> tuple[Proxy, int] | None:
        """One for each report that asks, and only while that is fresh: it must not reach a later life."""
        while self._acknowledgements:
            proxy = next(iter(self._acknowledgements))
            if now - self._acknowledgements.pop(proxy) < FRESH:
                return proxy, codes.first_code(proxy.number) + codes.ACKNOWLEDGE
        return None

    @abstractmethod
    def farewell(self) -> list[bytes]:
        """Packets that stop every robot."""

    @abstractmethod
    def request(self, proxy: Proxy) -> bytes:
        """A packet that asks this robot to report."""

    @abstractmethod
    def _choose(self, now: float) -> Packet | None:
        """The air is free: what to send, if anything."""

    def _on_answer(self, proxy: Proxy, packet: Packet, now: float) -> None:  # noqa: B027
        """A protocol may change its plans on a reply ..."""

    def _on_silence(self, packet: Packet, is_garbled: bool, now: float) -> None:  # noqa: B027
        """... or on the lack of one."""


def request_code(proxy: Proxy) -> int:
    return codes.first_code(proxy.number) + codes.REQUEST


def next_in_turn(proxies: Sequence[Proxy], last: Proxy | None) -> Proxy:
    """The one with the next higher number, and round again."""
    after = last.number if last else 0
    return min(proxies, key=lambda proxy: (proxy.number <= after, proxy.number))
