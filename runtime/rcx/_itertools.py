"""What `import itertools` gives a robot program."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def cycle(items: Iterable[Any], /) -> Iterator[Any]:
    saved = items if isinstance(items, list) else tuple(items)
    while len(saved):
        yield from saved


def repeat(item: Any, times: int | None = None) -> Iterator[Any]:
    while times is None:
        yield item
    for _ in range(times):
        yield item


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    for items in iterables:
        yield from items


def islice(items: Iterable[Any], stop: int, /) -> Iterator[Any]:
    for _, item in zip(range(stop), items, strict=False):
        yield item


def pairwise(items: Iterable[Any], /) -> Iterator[tuple[Any, Any]]:
    previous = None
    for item in items:
        if previous is not None:
            yield previous[0], item
        previous = (item,)


def product(first: Iterable[Any], /, *others: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    for item in first:
        for rest in product(*others) if others else ((),):
            yield item, *rest
