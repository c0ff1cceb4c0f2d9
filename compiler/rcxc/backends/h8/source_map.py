"""Turns the points in a program's code into labels, and once it is linked, into marks."""

from collections.abc import Iterator, Mapping

from rcxc.artifact import Mark
from rcxc.backends.h8.steps import Item, Point, Word
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.native_image import START, Operand, Probe, Source


class Points:
    def __init__(self) -> None:
        self._routines: list[list[tuple[str, Point | None]]] = []

    def as_labels(self, items: list[Item]) -> list[asm.Item]:
        found: list[tuple[str, Point | None]] = []
        self._routines.append(found)

        def label(point: Point | None) -> asm.Label:
            found.append((f".Lm{len(self._routines)}_{len(found)}", point))
            return asm.Label(found[-1][0])

        return [*(label(item) if isinstance(item, Point) else item for item in items), label(None)]

    def marks(self, symbols: Mapping[str, int]) -> Iterator[Mark]:
        """The mark of a line reaches to the next. All others are empty."""
        for points in self._routines:
            end = symbols.get(points[-1][0], 0) - START
            for name, point in reversed(points if end > 0 else []):
                if point is None:
                    continue
                mark = point.mark._replace(start=(start := symbols[name] - START), end=start)
                if point.operator:
                    operands = (
                        Operand(tuple(map(_source, each.words)), each.is_signed) for each in point.operands
                    )
                    yield mark._replace(probe=Probe(point.operator, tuple(operands)))
                elif mark.failure:
                    yield mark
                elif start < end:
                    yield mark._replace(end=end)
                    end = start


def _source(word: Word | asm.Displaced) -> tuple[Source, int]:
    if isinstance(word, asm.Displaced):
        assert isinstance(word.value, int)
        return Source.STACK, word.value
    return (Source.CONSTANT, word & 0xFFFF) if isinstance(word, int) else (Source.REGISTER, word.number)
