"""`dict` and `set`. Their keys are known at build time, so a look-up is a table or a few tests."""

from collections.abc import Iterable, Iterator
from typing import Any

from rcx import _brick


class _View:
    def __init__(self, items: list[Any]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class dict:
    def __init__(self, *sources: Any) -> None:
        self._keys, self._values = _brick.unzip(*sources)

    @classmethod
    def fromkeys(cls, keys: Iterable[Any], value: Any = None, /) -> "dict":
        return cls((key, value) for key in keys)

    def __getitem__(self, key: Any) -> Any:
        place = _brick.find(self._keys, key)
        if place < 0:
            raise KeyError("the dict has no such key", "test with 'in' first, or use get()")
        return self._values[place]

    def __setitem__(self, key: Any, value: Any) -> None:
        place = _brick.find(self._keys, key)
        if len(self._keys) == 0 or (_brick.is_constant(place) and place < 0):
            _brick.change_keys(self._keys, len(self._keys), (key,))
            self._values.append(value)
        elif place < 0:
            raise KeyError(
                "a dict cannot get a new key while the program runs", "name all its keys at the start"
            )
        else:
            self._values[place] = value

    def __delitem__(self, key: Any) -> None:
        self.pop(key)

    def __contains__(self, key: Any) -> bool:
        return _brick.find(self._keys, key) >= 0

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, dict) or len(self) != len(other):
            return False
        return all(key in other and other[key] == value for key, value in self.items())

    def __or__(self, other: "dict") -> "dict":
        return dict(self, other)

    def __repr__(self) -> str:
        return "{" + ", ".join(f"{key!r}: {value!r}" for key, value in self.items()) + "}"

    def get(self, key: Any, default: Any = None, /) -> Any:
        place = _brick.find(self._keys, key)
        return self._values[place] if place >= 0 else default

    def keys(self) -> _View:
        return _View(self._keys)

    def values(self) -> _View:
        return _View(self._values)

    def items(self) -> Iterator[tuple[Any, Any]]:
        return zip(self._keys, self._values, strict=False)

    def copy(self) -> "dict":
        return dict(self)

    def update(self, other: Any, /) -> None:
        for key, value in other.items() if isinstance(other, dict) else other:
            self[key] = value

    def setdefault(self, key: Any, default: Any = None, /) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: Any, /, *default: Any) -> Any:
        if default and key not in self:
            return default[0]
        value, place = self[key], _brick.find(self._keys, key)
        _brick.change_keys(self._keys, place, ())
        del self._values[place]
        return value


class set:
    def __init__(self, items: Iterable[Any] = (), /) -> None:
        self._keys = _brick.distinct(items)

    def __contains__(self, item: Any) -> bool:
        return _brick.find(self._keys, item) >= 0

    def __len__(self) -> int:
        return len(self._keys)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, set) and len(self) == len(other) and self <= other

    def __le__(self, other: "set") -> bool:
        return all(item in other for item in self)

    def __or__(self, other: Iterable[Any]) -> "set":
        return set((*self, *other))

    def __and__(self, other: "set") -> "set":
        return set(item for item in self if item in other)

    def __sub__(self, other: "set") -> "set":
        return set(item for item in self if item not in other)

    def __repr__(self) -> str:
        return "{" + ", ".join(repr(item) for item in self) + "}" if self._keys else "set()"

    def add(self, item: Any, /) -> None:
        if not _brick.is_constant(item) or item not in self:
            _brick.change_keys(self._keys, len(self._keys), (item,))

    def discard(self, item: Any, /) -> None:
        if not _brick.is_constant(item) or item in self:
            _brick.change_keys(self._keys, _brick.find(self._keys, item), ())
