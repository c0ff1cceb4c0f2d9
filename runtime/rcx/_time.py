"""Waiting, and measuring time."""

from collections.abc import Callable
from typing import Final

from rcx import _brick

_LARGEST: Final = 32767
_TICK: Final = 10
_LONGEST_IN_TICKS: Final = 300_000  # Milliseconds; the tick count wraps soon after.


def wait(time: int) -> None:
    """Pause this task for `time` milliseconds. A constant may be minutes long.

    LEGO's firmware counts in steps of 10 ms.
    """
    _brick.wait(time)


def wait_until(condition: Callable[[], object], timeout: int | None = None) -> bool:
    """Pause this task until `condition()` is true, or `timeout` milliseconds have passed.

    Give the function itself, as in `wait_until(bumper.pressed)`, or a lambda. The result says whether the
    condition came true.
    """
    if timeout is None:
        while not condition():
            _brick.idle()
    elif timeout > _LARGEST * 1000:
        raise ValueError("a timeout may last nine hours at most", "leave it out to wait for ever")
    elif timeout > _LONGEST_IN_TICKS:
        watch = _brick.Watch()
        _brick.restart(watch)
        while not condition():
            if _brick.elapsed_seconds(watch) > (timeout - 1) // 1000:
                return False
            _brick.idle()
    else:
        last_tick = (timeout - 1) // _TICK
        started = _brick.ticks()
        while not condition():
            if (_brick.ticks() - started) & _LARGEST > last_tick:
                return False
            _brick.idle()
    return True


class StopWatch:
    """Measures time from the moment that it is made."""

    def __init__(self) -> None:
        self._watch = _brick.Watch()
        self._can_pause = _brick.is_mentioned("pause")
        if self._can_pause:
            self._paused = False
            self._banked = 0
            self._banked_seconds = 0
        _brick.restart(self._watch)

    def time(self) -> int:
        """Milliseconds so far. It stays at 32767, about half a minute; `seconds` goes on."""
        if not self._can_pause:
            return _brick.elapsed(self._watch)
        if self._paused:
            return self._banked
        return min(_brick.elapsed(self._watch), _LARGEST - self._banked) + self._banked

    def seconds(self) -> int:
        """Whole seconds so far. It stays at 32767, about nine hours."""
        if not self._can_pause:
            return _brick.elapsed_seconds(self._watch)
        if (time := self.time()) < _LARGEST:
            return time // 1000
        running = 0 if self._paused else _brick.elapsed_seconds(self._watch)
        return max(min(running, _LARGEST - self._banked_seconds) + self._banked_seconds, _LARGEST // 1000)

    def reset(self) -> None:
        """Go back to 0. A paused watch stays paused."""
        _brick.restart(self._watch)
        if self._can_pause:
            self._banked = 0
            self._banked_seconds = 0

    def pause(self) -> None:
        """Hold the time until `resume`."""
        self._banked, self._banked_seconds = self.time(), self.seconds()
        self._paused = True

    def resume(self) -> None:
        """Go on after `pause`."""
        if self._can_pause and self._paused:
            _brick.restart(self._watch)
            self._paused = False
