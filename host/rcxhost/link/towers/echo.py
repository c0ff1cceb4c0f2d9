"""Telling a reply from the echo before it, whose bytes may be changed, lost, added or late.

A block's data can spell out its own reply, as the start of a leJOS image does, and damage can make one. How
many bytes have come says nothing about where a damaged echo ends, so only content and time count here.
"""

import operator
from collections.abc import Mapping
from typing import NamedTuple

from rcxhost.link.packets import HEADER, Line, PacketReader, frame

CONTEXT = 8  # So many bytes on each side of a doubtful reply are compared with what was sent.
ALIKE_BEFORE = 5  # More than a header and chance would give.
RUN_AFTER = 3


class Reply(NamedTuple):
    body: bytes
    arrived: float
    start: int  # In what was heard, without the header.
    end: int


class ReplyFinder:
    """Looks for the reply to one request.

    `echoes` are the packets that may yet come back, oldest first. No reply can arrive before `earliest`.
    """

    def __init__(self, replies: Mapping[int, int], line: Line, echoes: list[bytes], earliest: float) -> None:
        self.heard = b""
        self._reader = PacketReader(lambda start: replies.get(start[0]), line)
        self._line = line
        self._sent = b"".join(echoes)
        self._request = echoes[-1][len(HEADER) :] if echoes else b""
        self._earliest = earliest
        self._doubtful: Reply | None = None

    def feed(self, data: bytes, now: float, *, last: bool) -> Reply | None:
        """A sure reply at once. A doubtful one waits for the `last` piece, in case the real one follows."""
        self.heard += data
        for body, end in self._reader.scan(data, last=last):
            reply = Reply(body, now, end - len(frame(body, self._line)) + len(HEADER), end)
            if self._is_sure(reply):
                return reply
            self._doubtful = reply
        if last and self._doubtful and not self._is_in_echo(self._doubtful):
            return self._doubtful
        return None

    def _is_sure(self, reply: Reply) -> bool:
        before, spelling = self.heard[: reply.start], self.heard[reply.start : reply.end]
        if self._request in before[-len(self._request) - len(HEADER) :]:
            return True
        if before.endswith(HEADER):
            return HEADER + spelling not in self._sent
        return len(before) <= len(HEADER) and spelling not in self._sent

    def _is_in_echo(self, reply: Reply) -> bool:
        after = self.heard[reply.end : reply.end + CONTEXT]
        if any(after[at : at + RUN_AFTER] in self._sent for at in range(len(after) - RUN_AFTER + 1)):
            return True
        before, spelling = self.heard[: reply.start], self.heard[reply.start : reply.end]
        return any(
            after or reply.arrived < self._earliest or _alike(before, self._sent[:at]) >= ALIKE_BEFORE
            for at in range(len(self._sent))
            if self._sent.startswith(spelling, at)
        )


def _alike(first: bytes, second: bytes) -> int:
    """How many of their last bytes agree."""
    return sum(map(operator.eq, reversed(first[-CONTEXT:]), reversed(second)))
