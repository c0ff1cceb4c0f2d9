"""The methods of lists, and helpers for their operators. The indices here are valid, so none is checked."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rcx import _brick


def append(self: list[Any], item: Any, /) -> None:
    _brick.append(self, item)


def extend(self: list[Any], items: Iterable[Any], /) -> None:
    for item in list(items) if items is self else items:
        _brick.append(self, item)


def insert(self: list[Any], index: int, item: Any, /) -> None:
    if _brick.is_editable(self, index):
        _brick.splice(self, _clamped(index, len(self)), _clamped(index, len(self)), (item,))
        return
    _brick.acquire(self)
    place = _clamped(index, len(self))
    _brick.release(self)
    _brick.append(self, item)
    _brick.acquire(self)
    for later in range(len(self) - 1, place, -1):
        self[later] = self[later - 1]
    self[place] = item
    _brick.release(self)


def pop(self: list[Any], index: int = -1, /) -> Any:
    is_editable = _brick.is_editable(self, index)
    _brick.acquire(self)
    count = len(self)
    place = index + count if index < 0 else index
    is_last = _brick.is_constant(index) and index == -1
    if count == 0 if is_last else not 0 <= place < count:
        _brick.release(self)
        raise IndexError("pop() finds no such item", "test the list's length first")
    item = self[place]
    if is_editable:
        _brick.splice(self, place, place + 1, ())
    else:
        for later in () if is_last else range(place + 1, count):
            self[later - 1] = self[later]
        _brick.shorten(self, count - 1)
    _brick.release(self)
    return item


def remove(self: list[Any], item: Any, /) -> None:
    pop(self, index(self, item))


def clear(self: list[Any]) -> None:
    _truncate(self, 0)


def index(self: Sequence[Any], item: Any, start: int = 0, /) -> int:
    for place, other in enumerate(self):
        if place >= start and other == item:
            return place
    raise ValueError("the list has no such item", "test with 'in' first")


def count(self: Sequence[Any], item: Any, /) -> int:
    found = 0
    for other in self:
        if other == item:
            found += 1
    return found


def copy(self: list[Any]) -> list[Any]:
    return list(self)


def reverse(self: list[Any]) -> None:
    if not _brick.rearrange(self, None, False):
        last = len(self) - 1
        for place in range(len(self) // 2):
            self[place], self[last - place] = self[last - place], self[place]


def sort(self: list[Any], *, key: Callable[[Any], Any] | None = None, reverse: bool = False) -> None:
    """An insertion sort: stable, small, and quick for the few items that a brick holds."""
    keys = self if key is None else [key(item) for item in self]
    if _brick.rearrange(self, keys, reverse):
        return
    for end in range(1, len(self)):
        item = self[end]
        rank = item if key is None else keys[end]
        place = end
        while place > 0:
            before = keys[place - 1]
            if not (before < rank if reverse else rank < before):
                break
            keys[place] = before
            if key is not None:
                self[place] = self[place - 1]
            place -= 1
        keys[place] = rank
        if key is not None:
            self[place] = item


def _clamped(index: int, count: int) -> int:
    return max(index + count, 0) if index < 0 else min(index, count)


def _slice_bounds(count: int, start: int | None, stop: int | None) -> tuple[int, int]:
    low = 0 if start is None else _clamped(start, count)
    high = count if stop is None else _clamped(stop, count)
    return low, high if start is None or stop is None else max(low, high)


def _stepped_slice(items: Sequence[Any], start: int | None, stop: int | None, step: int) -> list[Any]:
    if step > 0:
        low, high = _slice_bounds(len(items), start, stop)
    else:
        last = len(items) - 1
        low = last if start is None else max(start + len(items), -1) if start < 0 else min(start, last)
        high = -1 if stop is None else max(stop + len(items), -1) if stop < 0 else min(stop, last)
    return [items[place] for place in range(low, high, step)]


def _truncate(self: list[Any], count: int) -> None:
    if _brick.is_editable(self, count):
        _brick.splice(self, count, len(self), ())
    else:
        _brick.shorten(self, count)


def _set_slice(self: list[Any], start: int | None, stop: int | None, items: Any) -> None:
    new = (
        items if isinstance(items, tuple) or (isinstance(items, list) and items is not self) else list(items)
    )
    low, high = _slice_bounds(len(self), start, stop)
    if _brick.is_constant((len(new), high - low)) and len(new) == high - low:
        for place, item in enumerate(new, low):
            self[place] = item
    else:
        tail = () if stop is None else self[high:]
        _truncate(self, low)
        extend(self, new)
        extend(self, tail)


def _fill(self: list[Any], item: Any) -> None:
    for place in range(len(self)):
        self[place] = item


def _joined(first: list[Any], second: list[Any]) -> list[Any]:
    if _brick.is_constant((len(first), len(second))):
        count = len(first)
        return [
            first[place] if place < count else second[place - count] for place in range(count + len(second))
        ]
    result = list(first)
    extend(result, second)
    return result


def _repeated(items: tuple[Any, ...], times: int) -> list[Any]:
    return [item for _ in range(times) for item in items]


def _repeat(self: list[Any], times: int) -> None:
    _set_slice(self, None, None, self * times)


def _contains(items: Iterable[Any], item: Any) -> bool:
    for other in items:  # noqa: SIM110
        if other == item:
            return True
    return False


def _equal(first: Sequence[Any], second: Sequence[Any]) -> bool:
    return len(first) == len(second) and all(a == b for a, b in zip(first, second, strict=False))


def _unpacked(items: Sequence[Any], places: tuple[int, ...]) -> tuple[Any, ...]:
    if len(items) != len(places):
        raise ValueError("the list has not one item for each name", "test its length first")
    return tuple(items[place] for place in places)


def _print(items: Sequence[Any]) -> None:
    print(end="[")
    for place, item in enumerate(items):
        print(", " if place else "", repr(item), sep="", end="")
    print(end="]")
