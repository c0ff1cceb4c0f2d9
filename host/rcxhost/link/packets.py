"""Infrared packets: framing, time on air, and a reader that finds them in whatever arrives.

A packet is `55 ff 00`, each byte of the body followed by its complement, then the body's sum and its
complement. Fast mode leaves the complements out. Nothing here knows a port or a clock.
"""

from collections.abc import Callable
from typing import NamedTuple

from rcxc.formats.opcodes import TOGGLE, Op, packet_operand_count
from rcxhost.link.formats import BLOCK_HEAD

HEADER = b"\x55\xff\x00"
FILLER = b"\xff"  # Bricks skip it, so it can keep a tower awake.
REPLY_GAP = 0.030  # Seconds that a brick may need after sending, before it hears properly again.
UNLOCK_TEXT = b"Just a bit off the block!"


class Line(NamedTuple):
    """How bytes travel."""

    baud: int
    parity: bool  # Odd, or none.
    complements: bool

    @property
    def byte_time(self) -> float:
        return (10 + self.parity) / self.baud

    def air_time(self, body_length: int) -> float:
        """Seconds that a whole packet takes."""
        return (len(HEADER) + (body_length + 1) * (1 + self.complements)) * self.byte_time


NORMAL = Line(2400, parity=True, complements=True)
FAST = Line(4800, parity=False, complements=False)
FAST_WITH_PARITY = Line(4800, parity=True, complements=False)  # The USB tower cannot drop the parity bit.
BYTE_TIME = NORMAL.byte_time
air_time = NORMAL.air_time


def reply_opcode(opcode: int) -> int:
    return opcode ^ 0xFF


def frame(body: bytes, line: Line = NORMAL) -> bytes:
    """The bytes on air for a request or a reply."""
    plain = body + bytes([sum(body) & 0xFF])
    if line.complements:
        packet = bytearray(2 * len(plain))
        packet[::2], packet[1::2] = plain, _complement(plain)
        return HEADER + packet
    if _is_unlock_reply(body[0]):
        return HEADER + plain[:1] + _complement(plain[:1]) + plain[1:]
    return HEADER + plain


def cut_before_reply(data: bytes, line: Line) -> bytes:
    """As much of `data` as one block can carry without spelling a reply's header and opcode.

    In a damaged echo, nothing would tell that from the brick's own reply.
    """
    header = b"\xaa\xff" if line.complements else HEADER  # On air, aa ff is aa 55 ff 00.
    starts = (data.find(header + bytes([reply_opcode(opcode)])) for opcode in (Op.BLOCK, Op.BLOCK | TOGGLE))
    return data[: min((start + len(header) for start in starts if start >= 0), default=None)]


def _is_unlock_reply(opcode: int) -> bool:
    """The ROM complements this one opcode even in fast mode."""
    return reply_opcode(opcode) & ~TOGGLE == Op.UNLOCK_FIRMWARE


_COMPLEMENTS = bytes(range(255, -1, -1))


def _complement(data: bytes) -> bytes:
    return data.translate(_COMPLEMENTS)


# Given the start of a body, its whole length as far as that shows, or None if no wanted body starts so.
# The checksum cannot mark the end, because a data byte may equal the sum so far.
BodyLength = Callable[[bytes], int | None]


def command_length(start: bytes) -> int | None:
    """The rule by which bricks read: the opcode gives the length, and a block carries its own."""
    if start[0] in HEADER:
        return None
    if start[0] & ~TOGGLE != Op.BLOCK:
        return 1 + packet_operand_count(start[0])
    if len(start) < BLOCK_HEAD.size:
        return BLOCK_HEAD.size
    length: int = BLOCK_HEAD.unpack_from(start)[-1]
    return BLOCK_HEAD.size + length + 1


class Found(NamedTuple):
    body: bytes
    end: int  # How many bytes the reader had been given, up to the packet's last.


class _Incomplete(Exception):
    """The bytes so far may be the start of a packet."""


class PacketReader:
    """Finds packets in a stream that arrives in any pieces, with junk and damage between them.

    Towers lose the first bytes of a packet, so any one header byte will do before the opcode, and none is
    needed at the start of the stream or straight after another packet.
    """

    def __init__(self, body_length: BodyLength = command_length, line: Line = NORMAL) -> None:
        self._body_length = body_length
        self._line = line
        self._waiting = b""
        self._passed = 0
        self._may_start = True

    def feed(self, data: bytes) -> list[bytes]:
        """The bodies that `data` completes."""
        return [found.body for found in self.scan(data)]

    def scan(self, data: bytes, *, last: bool = False) -> list[Found]:
        """Like `feed`, with positions. After the `last` piece, an unfinished packet hides nothing."""
        stream, position, packets = self._waiting + data, 0, []
        while position < len(stream):
            try:
                found = self._packet_at(stream, position) if self._may_start else None
            except _Incomplete:
                if not last:
                    break
                found = None
            if found:
                packets.append(Found(found.body, self._passed + found.end))
                position = found.end
            else:
                self._may_start = stream[position] in HEADER
                position += 1
        self._waiting = stream[position:]
        self._passed += position
        return packets

    def _packet_at(self, stream: bytes, start: int) -> Found | None:
        body = stream[start : start + 1]
        while (length := self._body_length(body)) is not None:
            unpacked = self._unpack(stream, start, length + 1)
            if unpacked is None:
                return None
            plain, end = unpacked
            if len(body) < length <= len(plain):
                body = plain[:length]
            elif end > len(stream):
                raise _Incomplete
            else:
                return Found(body, end) if sum(body) & 0xFF == plain[-1] else None
        return None

    def _unpack(self, stream: bytes, start: int, count: int) -> tuple[bytes, int] | None:
        """As many of `count` bytes as have arrived, and where they end; None if a complement is wrong."""
        if self._line.complements:
            end = start + 2 * count
            plain, checks = stream[start:end:2], stream[start + 1 : end : 2]
            return (plain, end) if plain.startswith(_complement(checks)) else None
        extra = _is_unlock_reply(stream[start])
        end = start + count + extra
        if extra and stream[start + 1 : start + 2] not in (b"", _complement(stream[start : start + 1])):
            return None
        return stream[start : start + 1] + stream[start + 1 + extra : end], end
