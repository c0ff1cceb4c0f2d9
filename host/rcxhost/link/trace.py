"""`--trace`: every byte on a wire, with its time."""

import sys
from contextlib import suppress
from typing import TextIO

from rcxhost.wire import Clock, UnpluggedError, Wire

BYTES_PER_LINE = 32
BURST_GAP = 0.02  # Bytes that arrive closer together than this share a line.


class TracingWire:
    """Any wire, with its traffic printed: `>` is sent, `<` is received, and `#` is a remark."""

    def __init__(self, wire: Wire, clock: Clock, name: str, stream: TextIO | None = None) -> None:
        self.wire = wire
        self._clock = clock
        self._name = name
        self._stream = stream
        self._start = clock.now()
        self._burst = b""
        self._burst_start = self._last_byte = self._start

    def write(self, data: bytes) -> None:
        self._end_burst()
        self._print_bytes(self._clock.now(), ">", data)
        self.wire.write(data)

    def read(self, timeout: float) -> bytes:
        try:
            data = self.wire.read(timeout)
        except UnpluggedError:
            self.remark("unplugged")
            raise
        now = self._clock.now()
        if now - self._last_byte > BURST_GAP or len(self._burst) >= BYTES_PER_LINE:
            self._end_burst()
        if data:
            if not self._burst:
                self._burst_start = now
            self._burst += data
            self._last_byte = now
        return data

    def close(self) -> None:
        self._end_burst()
        self.wire.close()

    def remark(self, text: str) -> None:
        self._end_burst()
        self._print(self._clock.now(), "#", text)

    def _end_burst(self) -> None:
        burst, self._burst = self._burst, b""
        self._print_bytes(self._burst_start, "<", burst)

    def _print_bytes(self, time: float, sign: str, data: bytes) -> None:
        for start in range(0, len(data), BYTES_PER_LINE):
            self._print(time, sign, data[start : start + BYTES_PER_LINE].hex(" "))

    def _print(self, time: float, sign: str, text: str) -> None:
        with suppress(OSError):  # When the terminal has been closed, the robots' stop must still go out.
            print(f"{time - self._start:9.3f} {self._name} {sign} {text}", file=self._stream or sys.stderr)
