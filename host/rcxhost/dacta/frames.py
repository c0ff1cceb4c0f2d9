"""The 19-byte frames in which the box reports its inputs, and how to find them in a stream that can slip.

The checksum cannot find a frame's start: while frames repeat, every 19 bytes in a row have the same sum.
Nor is there a fixed header: byte 0 shows the stop button and byte 1 the outputs last commanded. So the
reader also asks what follows a frame, and which alignment looks most like the frame before.
"""

from collections.abc import Sequence
from typing import NamedTuple

FRAME_BYTES = 19
INPUT_OFFSETS = (14, 10, 6, 2, 16, 12, 8, 4)
POWERED_INPUTS = range(5, 9)
STOP_ENGAGED = 0x10
FIRST_BYTES = (0, STOP_ENGAGED)

# Status bits.
STEPS, CLOCKWISE, OPEN, CHANGING = 0x03, 0x04, 0x08, 0x10

RAW_OPEN = 1023

# Two frames are alike when this many of their inputs differ by no more than noise.
ALIKE_INPUTS = 6
SIMILAR_INPUTS = 4  # This many will do if both start the same way, and no other alignment does.
NOISE = 12


class Reading(NamedTuple):
    """One input in one frame. The box does not know what is plugged in: use the property that fits."""

    raw: int = RAW_OPEN
    status: int = OPEN

    @property
    def pressed(self) -> bool:
        """A worn touch sensor reads high even when pressed; there the box's own verdict decides."""
        return self.raw < (512 if self.status & OPEN else 1000)

    @property
    def light(self) -> int:
        """Percent of the input's range; more is brighter."""
        return round(100 * (RAW_OPEN - self.raw) / RAW_OPEN)

    @property
    def celsius(self) -> float:
        return (760 - self.raw) / 4.4 * 5 / 9

    @property
    def steps(self) -> int:
        """How far a rotation sensor has turned since the frame before; clockwise is positive."""
        return (self.status & STEPS) * (1 if self.status & CLOCKWISE else -1)


class Frame(NamedTuple):
    inputs: tuple[Reading, ...]
    stopped: bool = False
    commanded: int = 0  # A mask of outputs.

    def encode(self) -> bytes:
        data = bytearray(FRAME_BYTES)
        data[:2] = STOP_ENGAGED if self.stopped else 0, self.commanded
        for offset, reading in zip(INPUT_OFFSETS, self.inputs, strict=True):
            data[offset : offset + 2] = (reading.raw << 6 | reading.status).to_bytes(2)
        data[-1] = (0xFF - sum(data)) % 256
        return bytes(data)

    @classmethod
    def decode(cls, data: bytes) -> "Frame":
        words = (data[offset] << 8 | data[offset + 1] for offset in INPUT_OFFSETS)
        return cls(tuple(Reading(word >> 6, word & 0x3F) for word in words), data[0] != 0, data[1])


IDLE = Frame((Reading(),) * 4 + (Reading(status=OPEN | CLOCKWISE),) * 4)


class FrameReader:
    """Feed it all that follows the handshake's answer, in pieces of any size."""

    def __init__(self, previous: Frame = IDLE) -> None:
        self.skipped = 0  # Bytes that belonged to no good frame.
        self._buffer = b""
        self._last, self._last_bytes = previous, previous.encode()
        self._doubted = b""
        self._aligned = True

    def feed(self, data: bytes) -> list[Frame]:
        buffer = self._buffer + data
        frames = []
        start = 0
        while len(buffer) - start >= FRAME_BYTES:
            end = start + FRAME_BYTES
            window = buffer[start:end]
            if window != self._last_bytes:
                verdict = self._judge(window, buffer[end : end + FRAME_BYTES])
                if verdict is None:
                    break
                if not verdict:
                    self._aligned = False
                    self.skipped += 1
                    start += 1
                    continue
                self._last, self._last_bytes = Frame.decode(window), window
            frames.append(self._last)
            self._aligned, self._doubted = True, b""
            start = end
        self._buffer = buffer[start:]
        return frames

    def _judge(self, window: bytes, following: bytes) -> bool | None:
        """Whether these bytes are a new frame; None until enough of what follows them has come."""
        if not self._is_plausible(window, self._last.inputs):
            return False
        if window[1] and not self._aligned:
            # A weak start to trust after a slip, unless the box goes on sending it.
            is_old_start = window[1] == self._last.commanded and (window + window[:1]).count(window[:2]) == 1
            if _likeness(window, self._last.inputs) < (SIMILAR_INPUTS if is_old_start else ALIKE_INPUTS):
                return False
            return following[:2] == window[:2] if len(following) >= 2 else None
        if window == self._doubted:
            return True
        # A frame that has lost a zero byte borrows the next frame's first, and its sum is still right.
        if len(following) < 2:
            return None
        if following[0] in FIRST_BYTES:
            if following[1] == 0:
                return True
            if len(following) < FRAME_BYTES:
                return None
            if self._is_plausible(following, self._last.inputs):
                return True
        self._doubted = window
        return False

    @staticmethod
    def _is_plausible(window: bytes, before: Sequence[Reading]) -> bool:
        if window[0] not in FIRST_BYTES or sum(window) % 256 != 0xFF:
            return False
        to_beat = max(_likeness(window, before), ALIKE_INPUTS - 1)
        return not any(
            window[shift] in FIRST_BYTES and _likeness(window[shift:] + window[:shift], before) > to_beat
            for shift in range(1, FRAME_BYTES)
        )


def _likeness(window: bytes, before: Sequence[Reading]) -> int:
    return sum(
        abs((window[offset] << 2 | window[offset + 1] >> 6) - reading.raw) <= NOISE
        for offset, reading in zip(INPUT_OFFSETS, before, strict=True)
    )
