"""Waiting for bytes on a port that cannot wake its reader."""

from collections.abc import Callable

from rcxhost.wire import WallClock

POLL_INTERVAL = 0.002


def poll_for_bytes(read_now: Callable[[], bytes], timeout: float) -> bytes:
    clock = WallClock()
    deadline = clock.now() + timeout
    while not (data := read_now()) and (left := deadline - clock.now()) > 0:
        clock.sleep(min(left, POLL_INTERVAL))
    return data
