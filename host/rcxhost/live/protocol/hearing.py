"""Why requests go unanswered: a blinded tower, a poor link, or one robot. Only a reply ends a finding."""

import math
from collections.abc import Sequence

from rcxhost.live.protocol.proxy import LONE_SILENCES, Proxy

MISSES_WHEN_GONE = 5
MISSES_IN_SILENCE = 2  # Of every robot,
REQUESTS_IN_SILENCE = 10  # ... and so many in all since the last reply.
POOR_LINK_PATIENCE = 3  # While packets are being lost, each of those takes so many times the evidence.
POOR_QUALITY, MENDED_QUALITY = 0.62, 0.82
QUALITY_WEIGHT = 0.05


class Hearing:
    def __init__(self, proxies: Sequence[Proxy]) -> None:
        self.is_silent = False  # No robot answers.
        self.is_poor = False
        self.silent: set[Proxy] = set()
        self.garbled: set[Proxy] = set()
        self._quality = 1.0  # The share of requests that are answered, outages apart.
        self._silence_ended = -math.inf
        self._proxies = proxies
        self._requests_at_reply = 0

    @property
    def _requests(self) -> int:
        return sum(proxy.requests for proxy in self._proxies)

    def hear(self, proxy: Proxy, now: float) -> None:
        """Call it while the proxy still has the misses that this reply ends."""
        if self.is_silent:
            self.is_silent, self._silence_ended = False, now
        self._requests_at_reply = self._requests
        self.silent.discard(proxy)
        self.garbled.discard(proxy)
        if proxy.misses < MISSES_WHEN_GONE and proxy.heard_at >= self._silence_ended:
            self._quality *= (1 - QUALITY_WEIGHT) ** proxy.misses
            self._quality += (1 - self._quality) * QUALITY_WEIGHT
        self.is_poor = self._quality < (MENDED_QUALITY if self.is_poor else POOR_QUALITY)

    def review(self, running: Sequence[Proxy]) -> None:
        """`running` leaves out the robots that are known to have stopped."""
        patience = POOR_LINK_PATIENCE if self._quality < MENDED_QUALITY else 1
        is_alone = len(running) == 1
        if len(running) > 1 and self._requests - self._requests_at_reply > REQUESTS_IN_SILENCE * patience:
            self.is_silent |= all(proxy.misses >= MISSES_IN_SILENCE * patience for proxy in running)
        for proxy in running:
            is_at_fault = is_alone or proxy.lone_silences >= LONE_SILENCES
            is_new = proxy not in self.silent and proxy not in self.garbled
            if is_new and is_at_fault and proxy.misses >= MISSES_WHEN_GONE * patience:
                (self.garbled if 2 * proxy.garbles > proxy.misses else self.silent).add(proxy)
