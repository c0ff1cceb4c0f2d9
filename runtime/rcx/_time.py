"""Waiting, and measuring time."""

from collections.abc import Callable
from typing import Final

from rcx import _brick

_LARGEST: Final = 32767
_TICK: Final = 10
_LAP: Final = 20_000  # Milliseconds.
_DUE_TICKS: Final = 3000  # Longer than a lap, so no look falls either side of them within one.
_NEARLY_FULL: Final = 32_750
_RUNNING: Final = -1


def wait(time: float) -> None:
    """Pause this task for `time` milliseconds. A constant may be minutes long.

    LEGO's firmware counts in steps of 10 ms.
    """
    _brick.wait(round(time))


def wait_until(condition: Callable[[], object], timeout: float | None = None) -> bool:
    """Pause this task until `condition()` is true, or `timeout` milliseconds have passed.

    Give the function itself, as in `wait_until(bumper.pressed)`, or a lambda. The result says whether the
    condition came true. A constant timeout may be nine hours long. It is tested after each false answer, so a
    slow condition is never cut short.
    """
    if timeout is None:
        while not condition():
            _brick.idle()
        return True
    if _brick.is_constant(timeout) and timeout >= _LARGEST * 1000:
        raise ValueError("a timeout may last nine hours at most", "leave it out to wait for ever")
    if _brick.is_constant(timeout) and timeout > _brick.largest_int():
        return _wait_long(condition, int(timeout))
    watch = _brick.Watch()
    _brick.restart(watch)
    while not condition():
        if _brick.elapsed(watch) >= timeout:
            return False
        _brick.idle()
    return True


def _wait_long(condition: Callable[[], object], timeout: int) -> bool:
    """Ticks are exact and quick to read, but they wrap. So whole seconds, which are slow, confirm them."""
    watch, lap = _brick.Watch(), _brick.Watch()
    _brick.restart(watch)
    _brick.restart(lap)
    deadline = (_brick.ticks() - (-timeout // _TICK & _LARGEST)) & _LARGEST
    while not condition():
        is_due = (_brick.ticks() - deadline) & _LARGEST < _DUE_TICKS
        if is_due or _brick.elapsed(lap) >= _LAP:
            if _brick.elapsed_seconds(watch) > timeout // 1000 - is_due:
                return False
            _brick.restart(lap)
        _brick.idle()
    return True


class StopWatch:
    """Measures time from the moment that it is made, and stays right when the brick's clock wraps."""

    # `_held` is written last in a pause and a resume, so a task that is stopped in one has changed nothing.

    def __init__(self) -> None:
        self._watch = _brick.Watch()
        self._can_pause = _brick.is_mentioned("pause")
        if self._can_pause:
            self._held = _RUNNING  # Or the time that a paused watch shows.
            self._held_seconds = 0
            self._banked = 0  # The time at which it was last resumed.
            self._banked_seconds = 0
        _brick.restart(self._watch)

    def time(self) -> int:
        """Milliseconds so far. It stays at the largest `int`: on LEGO's firmware 32767, about half a minute.

        A comparison with a constant, as in `watch.time() < 40_000`, is right beyond that too, for 23 hours.
        `watch.time() - start` stops the program there, as an overflow does: `reset()` the watch instead.
        """
        if not self._can_pause:
            return _brick.elapsed(self._watch)
        _brick.acquire(self)
        time = self._read_time()
        _brick.release(self)
        return time

    def seconds(self) -> int:
        """Whole seconds so far. On LEGO's firmware it stays at 32767, about nine hours."""
        if not self._can_pause:
            return _brick.elapsed_seconds(self._watch)
        _brick.acquire(self)
        seconds = self._read_seconds(self._read_time())
        _brick.release(self)
        return seconds

    def reset(self) -> None:
        """Go back to 0. A paused watch stays paused."""
        if not self._can_pause:
            _brick.restart(self._watch)
            return
        _brick.acquire(self)
        if self._held == _RUNNING:
            _brick.restart(self._watch)
            self._banked = self._banked_seconds = 0
        else:
            self._held = self._held_seconds = 0
        _brick.release(self)

    def pause(self) -> None:
        """Hold the time until `resume`. After 32 s on LEGO's firmware, that may drop part of a second."""
        _brick.acquire(self)
        time = self._read_time()
        self._held_seconds = self._read_seconds(time)
        self._held = time
        _brick.release(self)

    def resume(self) -> None:
        """Go on after `pause`."""
        if not self._can_pause:
            return
        _brick.acquire(self)
        if self._held != _RUNNING:
            self._banked = self._held
            self._banked_seconds = self._held_seconds
            _brick.restart(self._watch)
            self._held = _RUNNING
        _brick.release(self)

    def _has_reached(self, time: int) -> bool:
        """The compiler calls this in place of `time() >= time`, for a constant beyond 16 bits."""
        skipped = (time - _NEARLY_FULL - 1) // _TICK * _TICK
        if not self._can_pause:
            return _brick.elapsed_after(self._watch, skipped) >= time - skipped
        _brick.acquire(self)
        is_running = self._held == _RUNNING
        banked = self._banked if is_running else self._held
        if banked >= _NEARLY_FULL:
            has_reached = self._read_seconds(self._read_time()) >= -(-time // 1000)
        else:
            has_reached = is_running and _brick.elapsed_after(self._watch, skipped) >= time - skipped - max(
                banked, 0
            )
        _brick.release(self)
        return has_reached

    def _read_time(self) -> int:
        if self._held != _RUNNING:
            return self._held
        return _saturated_sum(_brick.elapsed(self._watch), self._banked)

    def _read_seconds(self, time: int) -> int:
        if time < _brick.largest_int():
            return time // 1000
        if self._held != _RUNNING:
            return self._held_seconds
        seconds = _saturated_sum(_brick.elapsed_seconds(self._watch), self._banked_seconds)
        return max(seconds, _brick.largest_int() // 1000)


def _saturated_sum(first: int, second: int) -> int:
    """Neither is negative. The masks change nothing, but they spare the checks for overflow."""
    largest = _brick.largest_int()
    return (min(first, (largest - second) & largest) + second) & largest
