"""What `import random` gives a robot program: CPython's ranges, but not its sequences.

Each brick draws its own sequence unless the program calls `seed`. A draw takes a bounded time.
"""

from collections.abc import Sequence
from typing import Any, Final, TypeVar

from rcx import _brick

_Item = TypeVar("_Item")
_LARGEST: Final = 32767  # That one draw gives.
_BITS: Final = 15
_LARGEST_INT: Final = _brick.largest_int()


def seed(a: int | None = None) -> None:
    """Start the sequence that belongs to the number `a`. With no number, go on with the brick's own."""
    if a is not None:
        _brick.seed(a % (_LARGEST + 1) if _brick.is_constant(a) else a)


def randint(a: int, b: int) -> int:
    """A whole number from `a` to `b`, both included."""
    if a > b:
        raise ValueError("randint() has an empty range", "give the smaller number first")
    if (_brick.is_constant(a) and a < -_LARGEST_INT - 1) or (_brick.is_constant(b) and b > _LARGEST_INT):
        raise ValueError("this range does not fit the brick's numbers", "use a smaller range")
    if a >= 0 or b <= a + _LARGEST_INT:
        return a + _up_to(b - a)
    # The width itself does not fit an `int`, so draw a pair of numbers and then one of the two.
    pair = _up_to((b >> 1) - (a >> 1))
    number = ((a >> 1) + pair) * 2 + _brick.random(1)
    return min(max(number, a), b)


def randrange(start: int, stop: int | None = None, step: int = 1) -> int:
    """One of the numbers in `range(start, stop, step)`, or in `range(start)` if there is no `stop`."""
    low = 0 if stop is None else start
    end = start if stop is None else stop
    if step == 0 or (low >= end if step > 0 else low <= end):
        raise ValueError("randrange() has an empty range", "give a range with at least one number in it")
    if step == 1:
        return randint(low, end - 1)
    # Multiples of the step, so that no value on the way is wider than the ends.
    size = abs(step)
    offset = low % size
    first = low if step > 0 else end + 1
    last = end - 1 if step > 0 else low
    lowest = first // size + (first % size > offset)
    highest = last // size - (last % size < offset)
    multiple = randint(lowest, highest)
    return multiple * size + offset if multiple >= 0 else (multiple + 1) * size - (size - offset)


def choice(seq: Sequence[_Item]) -> _Item:
    """One item of a tuple or list."""
    if len(seq) == 0:
        raise ValueError("choice() has nothing to choose from", "give it at least one item")
    return seq[_up_to(len(seq) - 1)]


def shuffle(x: list[Any]) -> None:
    """Put the items of a list in a random order."""
    for last in range(len(x) - 1, 0, -1):
        other = _up_to(last)
        x[last], x[other] = x[other], x[last]


def sample(population: Sequence[_Item], k: int) -> list[_Item]:
    """A list of `k` different items."""
    if not 0 <= k <= len(population):
        raise ValueError("sample() cannot take that many items", "take fewer")
    items = list(population)
    shuffle(items)
    return items[:k]


def random() -> float:
    """A float from 0 to just below 1. Only on `lejos` and `native`, as `uniform` is."""
    return (_brick.random(_LARGEST) * 512 + _brick.random(511)) / 2.0**24


def uniform(a: float, b: float) -> float:
    """A float from `a` to `b`."""
    return a + (b - a) * random()


def _up_to(highest: int) -> int:
    if _brick.is_constant(highest) and highest <= _LARGEST:
        return _brick.random(highest)
    number = _brick.random(_LARGEST)
    if _LARGEST_INT > _LARGEST and highest > _LARGEST:
        number |= (_brick.random(_LARGEST) << _BITS) | (_brick.random(1) << 2 * _BITS)
    return number if highest == _LARGEST_INT else number % (highest + 1)
