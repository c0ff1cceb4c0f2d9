"""Time and bytes: all that the host knows of the world. The simulator stands behind the same two."""

import time
from typing import Protocol

from rcxc.errors import UserError


class Clock(Protocol):
    def now(self) -> float:
        """Seconds from some fixed moment."""

    def sleep(self, seconds: float) -> None: ...


class WallClock:
    def now(self) -> float:
        # On Windows before Python 3.13, time.monotonic steps by 15.6 ms: half of a brick's reply gap.
        return time.perf_counter()

    def sleep(self, seconds: float) -> None:
        time.sleep(max(0.0, seconds))


class UnpluggedError(UserError):
    """The device behind a wire has gone. Opening it again may work later."""


class Wire(Protocol):
    """A byte pipe to a tower or a control box. Reading and writing raise `UnpluggedError`."""

    def write(self, data: bytes) -> None:
        """Hand the bytes over. They may still be on their way when this returns."""

    def read(self, timeout: float) -> bytes:
        """What has arrived, after waiting at most `timeout` seconds for the first byte."""

    def close(self) -> None: ...
