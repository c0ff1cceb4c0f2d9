"""The built-ins that are written in the subset, and helpers for those that the compiler supplies."""

# These exceptions are the robots' own, and do not derive from Python's.
# mypy: disable-error-code="misc"

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from rcx import _brick
from rcx._exceptions import *  # noqa: F403
from rcx._mappings import dict as dict
from rcx._mappings import set as set

frozenset = set


def any(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all(items: Iterable[object]) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def sorted(
    items: Iterable[Any], /, *, key: Callable[[Any], Any] | None = None, reverse: bool = False
) -> list[Any]:
    result = list(items)
    result.sort(key=key, reverse=reverse)
    return result


def map(function: Callable[..., Any], /, *iterables: Iterable[Any]) -> Iterator[Any]:
    for arguments in zip(*iterables, strict=False):
        yield function(*arguments)


def filter(function: Callable[[Any], object] | None, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item


def next(items: Iterable[Any], /, *default: Any) -> Any:
    for item in items:
        return item
    if not default:
        raise StopIteration("next() has found no item", "give it a default, as in next(items, None)")
    return default[0]


def exit(code: object = 0) -> None:
    raise SystemExit


quit = exit


def _sum(items: Iterable[Any], total: Any) -> Any:
    for item in items:
        total = total + item
    return total


def _extreme(
    items: Iterable[Any], is_max: bool, key: Callable[[Any], Any] | None, default: tuple[Any, ...]
) -> Any:
    best: Any = None
    best_rank: Any = None
    for item in items:
        rank = item if key is None else key(item)
        if best_rank is None or (rank > best_rank if is_max else rank < best_rank):
            best_rank = rank
            if key is not None:
                best = item
    if best_rank is None:
        return _default(default)
    return best_rank if key is None else _brick.known(best)


def _extreme_of_sequence(
    items: Sequence[Any], is_max: bool, key: Callable[[Any], Any] | None, default: tuple[Any, ...]
) -> Any:
    if len(items) == 0:
        return _default(default)
    best = items[0]
    best_rank = best if key is None else key(best)
    for item in items[1:]:
        rank = item if key is None else key(item)
        if key is None and isinstance(item, int):
            best = max(best, item) if is_max else min(best, item)
        elif rank > best_rank if is_max else rank < best_rank:
            best = item
            best_rank = rank
    return best


def _default(default: tuple[Any, ...]) -> Any:
    if not default:
        raise ValueError("min() or max() has nothing to choose from", "give it an item, or default=")
    return default[0]


def _whole_power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("a whole number has a negative exponent", "make the base a float, as in 2.0 ** n")
    result = 1
    while True:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent == 0:
            return result
        base *= base


def _bit_length(self: int) -> int:
    rest, count = abs(self), 0
    while rest:
        rest >>= 1
        count += 1
    return count


def _to_bytes(self: int, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> tuple[int, ...]:
    if self >> (8 * length - signed) not in (0, -signed):
        raise OverflowError("the number does not fit these bytes", "give more bytes, or signed=True")
    places = range(length) if byteorder == "little" else range(length - 1, -1, -1)
    return tuple(self >> 8 * place & 255 for place in places)


def _range_length(start: int, stop: int, step: int) -> int:
    return max((stop - start + (step - 1 if step > 0 else step + 1)) // step, 0)


def _require_same_length(sources: tuple[Sequence[Any], ...]) -> None:
    for source in sources[1:]:
        if len(source) != len(sources[0]):
            raise ValueError("the arguments of zip() differ in length", "leave out strict=True")


def _by_next(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def _by_index(items: Sequence[Any]) -> Iterator[Any]:
    for place in range(len(items)):
        yield items[place]


def _backwards(items: Sequence[Any]) -> Iterator[Any]:
    for place in reversed(range(len(items))):
        yield items[place]
