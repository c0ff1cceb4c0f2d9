"""How the ROM finds packets. Unlike a PC, it never looks back at bytes that it has passed."""

from functools import lru_cache
from typing import NamedTuple

from rcxhost.link.formats import BLOCK_HEAD
from rcxhost.link.packets import command_length

RESET_AFTER = 0.030  # Seconds from byte to byte, after which an unfinished packet is forgotten.


class Scan(NamedTuple):
    packets: tuple[tuple[bytes, int], ...]  # Each body, and where its packet ends.
    unfinished: bytes


@lru_cache(maxsize=64)  # All bricks in view scan the same bytes.
def scan(data: bytes, complements: bool) -> Scan:
    packets = []
    width = 1 + complements
    start = 0
    while start < len(data):
        length = command_length(data[start : start + BLOCK_HEAD.size * width : width])
        if length is None:
            start += 1
            continue
        end = start + (length + 1) * width
        plain = data[start:end:width]
        wrong = _first_wrong(plain, data[start + 1 : end : 2]) if complements else None
        if wrong is not None:
            end = start + 2 * wrong + 2
        elif end > len(data):
            break
        elif sum(plain[:-1]) & 0xFF == plain[-1]:
            packets.append((plain[:-1], end))
        start = end
    return Scan(tuple(packets), data[start:])


def _first_wrong(plain: bytes, complements: bytes) -> int | None:
    pairs = enumerate(zip(plain, complements, strict=False))
    return next((index for index, (byte, complement) in pairs if byte ^ complement != 0xFF), None)
