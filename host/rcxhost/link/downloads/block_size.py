"""How large the next block should be.

Noise hurts long packets most, but a link that drops whole packets is no better with short ones. So each
acknowledged block is evidence on what kind of link this is, and the size is the one that promises most.
"""

from typing import NamedTuple

SIZES = (200, 100, 50, 25, 12)
# Times, counted in bytes of data.
OVERHEAD = 22  # A block's framing, its reply and the pauses.
TIMEOUT = 27  # The wait for a reply that does not come.
MEMORY = 0.99  # How much of the evidence outlasts a block.


class Link(NamedTuple):
    arrives: float  # The share of the shortest packets that are answered.
    noise: float  # The chance that a byte is spoilt.

    def share(self, size: int) -> float:
        return self.arrives * (1 - self.noise) ** size

    def speed(self, size: int) -> float:
        share = self.share(size)
        return share * size / (size + OVERHEAD + (1 - share) * TIMEOUT)


NOISES = (1 / 800, 1 / 400, 1 / 200, 1 / 100, 1 / 50, 1 / 25)
# What is believed at the start: a link is as likely to have no noise as to have any.
BELIEFS = {
    Link(arrives, noise): 1.0 if noise else len(NOISES)
    for arrives in (0.99, 0.8, 0.65, 0.5, 0.35)
    for noise in (0.0, *NOISES)
}


class BlockSizer:
    def __init__(self) -> None:
        self.size = SIZES[0]
        self._sizes = list(SIZES)
        self._evidence = dict.fromkeys(BELIEFS, 1.0)

    def record(self, length: int, tries: int) -> None:
        """A block has been acknowledged."""
        for link, before in self._evidence.items():
            share = link.share(length)
            self._evidence[link] = before**MEMORY * share * (1 - share) ** (tries - 1)
        best = max(self._evidence.values())
        self._evidence = {link: max(fit / best, 1e-9) for link, fit in self._evidence.items()}
        # A block that never gets through costs the whole download, so sizes grow one step at a time.
        self.size = max((size for size in self._sizes if size <= 2 * self.size + 1), key=self._promise)

    def give_up(self, length: int) -> None:
        """A block of this length did not get through at all."""
        self._sizes = [size for size in self._sizes if size < length or size == SIZES[-1]]
        self.size = min(self.size, self._sizes[0])

    def _promise(self, size: int) -> float:
        return sum(BELIEFS[link] * fit * link.speed(size) for link, fit in self._evidence.items())
