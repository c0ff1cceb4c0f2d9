"""What `import collections` gives a robot program."""

from collections.abc import Iterable, Iterator
from typing import Any, Final

from rcx import _brick
from rcx._brick import namedtuple

__all__ = ["deque", "namedtuple"]

# Then a deque that is not full begins at the start of its buffer.
_ONLY_APPENDS: Final = not any(
    _brick.is_mentioned(name) for name in ("appendleft", "pop", "popleft", "rotate")
)


class deque:
    """A ring buffer. With no `maxlen` it gets room as a growing list does."""

    def __init__(self, iterable: Iterable[Any] = (), maxlen: int | None = None) -> None:
        self.maxlen = maxlen
        self._items = _brick.buffer(maxlen)
        self._first = 0
        self._count = 0
        self.extend(iterable)

    def append(self, item: Any, /) -> None:
        _brick.acquire(self)
        count = self._count
        if self.maxlen is not None and count >= self.maxlen:
            self._items[self._first] = item
            self._first = self._place(1)
        else:
            _brick.require_room(self._items, count)
            self._items[count if _ONLY_APPENDS else self._place(count)] = item
            self._count = count + 1
        _brick.release(self)

    def appendleft(self, item: Any, /) -> None:
        _brick.acquire(self)
        count = self._count
        if self.maxlen is None or count < self.maxlen:
            _brick.require_room(self._items, count)
            self._count = count + 1
        self._first = self._place(len(self._items) - 1)
        self._items[self._first] = item
        _brick.release(self)

    def pop(self) -> Any:
        self._take()
        item = self._items[self._place(self._count)]
        _brick.release(self)
        return item

    def popleft(self) -> Any:
        self._take()
        item = self._items[self._first]
        self._first = self._place(1)
        _brick.release(self)
        return item

    def extend(self, items: Iterable[Any], /) -> None:
        for item in items:
            self.append(item)

    def clear(self) -> None:
        self._count = self._first = 0

    def count(self, item: Any, /) -> int:
        return sum(1 for other in self if other == item)

    def rotate(self, steps: int = 1, /) -> None:
        for _ in range(steps % self._count if self._count else 0):
            self.appendleft(self.pop())

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Any:
        return self._items[self._checked_place(index)]

    def __setitem__(self, index: int, item: Any) -> None:
        self._items[self._checked_place(index)] = item

    def __iter__(self) -> Iterator[Any]:
        for index in range(self._count):
            yield self._items[self._place(index)]

    def __repr__(self) -> str:
        return f"deque({list(self)}" + (")" if self.maxlen is None else f", maxlen={self.maxlen})")

    def _in_any_order(self) -> Iterator[Any]:
        """For `sum`, where the order of whole numbers does not matter."""
        for index in range(self._count):
            is_free = _ONLY_APPENDS and isinstance(self._items[index], int)
            yield self._items[index if is_free else self._place(index)]

    def _take(self) -> None:
        """Take the lock, and one from the count."""
        _brick.acquire(self)
        count = self._count
        if count <= 0:
            _brick.release(self)
            raise IndexError("the deque is empty", "test it first, as in 'while queue:'")
        self._count = count - 1

    def _checked_place(self, index: int) -> int:
        count = self._count
        offset = index + count if index < 0 else index
        if not 0 <= offset < count:
            raise IndexError("the deque has no such item", "test its length first")
        return self._place(offset)

    def _place(self, offset: int) -> int:
        place = self._first + offset
        return place - len(self._items) if place >= len(self._items) else place
