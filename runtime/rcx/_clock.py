"""What `import time` gives a robot program: CPython's names, and MicroPython's."""

from typing import Any, Final, NamedTuple

from rcx import _brick
from rcx._time import StopWatch, wait

__all__ = ["monotonic", "perf_counter", "sleep", "sleep_ms", "ticks_add", "ticks_diff", "ticks_ms", "time"]

_TICK: Final = 10
_PERIOD: Final = 32768
_MASK: Final = _PERIOD - 1
_HAS_32_BITS: Final = _brick.largest_int() > _MASK
_watch: Final = StopWatch() if _HAS_32_BITS else None


class _Ticks(NamedTuple):
    """A moment where `int` has 16 bits. Milliseconds would wrap in half a minute, so it counts hundredths."""

    hundredths: int

    def __add__(self, milliseconds: Any) -> Any:
        return _Ticks((self.hundredths + milliseconds // _TICK) & _MASK)

    def __sub__(self, other: Any) -> Any:
        if not isinstance(other, _Ticks):
            return self + -other
        ahead = (self.hundredths - other.hundredths) & _MASK
        return (ahead if ahead < _PERIOD // 2 else ahead - _MASK - 1) * _TICK

    def __lt__(self, other: Any) -> bool:
        return bool(self - other < 0)

    def __le__(self, other: Any) -> bool:
        return bool(self - other <= 0)

    def __str__(self) -> str:
        return str((self.hundredths * _TICK) & _MASK)


def sleep(seconds: float, /) -> None:
    wait(round(seconds * 1000))


def sleep_ms(milliseconds: int, /) -> None:
    wait(milliseconds)


def monotonic() -> float:
    """Seconds since the program began. It needs floats; `ticks_ms` works on every target."""
    return (_brick.ticks() if _watch is None else _watch.time()) / 1000


def ticks_ms() -> Any:
    """A moment, for `ticks_diff` and `ticks_add`."""
    return _Ticks(_brick.ticks()) if _watch is None else _watch.time()


def ticks_diff(later: Any, earlier: Any, /) -> Any:
    """In milliseconds. On LEGO's firmware, more than 32 seconds overflow."""
    return later - earlier


def ticks_add(moment: Any, milliseconds: int, /) -> Any:
    return moment + milliseconds


time = perf_counter = monotonic
