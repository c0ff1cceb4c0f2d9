"""Which sections an image needs."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import AssemblyError, Item, Section, Symbol


def references(item: Item) -> Iterator[str]:
    if isinstance(item, asm.Instruction):
        for operand in item.operands:
            value = (
                operand.value
                if isinstance(operand, asm.Immediate | asm.Absolute | asm.Displaced)
                else operand
            )
            if isinstance(value, Symbol):
                yield value.name
    elif isinstance(item, asm.Data):
        yield from (value.name for value in item.values if isinstance(value, Symbol))
    elif isinstance(item, asm.Requirement):
        yield item.symbol


def reachable(sections: Sequence[Section], roots: Iterable[str], known: Container[str]) -> list[Section]:
    """In their order, and without conditions. `known` are symbols that need no section.

    Where two sections define a symbol, the later one is linked for it.
    """
    homes = {name: section for section in sections for name in _labels(section.items)}
    kept: set[Section] = set()
    waiting: dict[Section, list[asm.IfLinked]] = defaultdict(list)
    work: list[Item] = [asm.Requirement(root) for root in roots]
    while work:
        item = work.pop()
        if isinstance(item, asm.IfLinked) and item.symbol in homes:
            if homes[item.symbol] in kept:
                work += item.items
            else:
                waiting[homes[item.symbol]].append(item)
        for name in references(item):
            if name in homes and (section := homes[name]) not in kept:
                kept.add(section)
                work += [*section.items, *waiting[section]]
            elif name not in homes and name not in known:
                raise AssemblyError(f"{name} is not defined")
    linked = {name for name, section in homes.items() if section in kept}
    return [Section(each.place, list(_chosen(each.items, linked))) for each in sections if each in kept]


def _labels(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        if isinstance(item, asm.Label):
            yield item.name
        elif isinstance(item, asm.IfLinked):
            yield from _labels(item.items)


def _chosen(items: Iterable[Item], linked: Container[str]) -> Iterator[Item]:
    for item in items:
        if isinstance(item, asm.IfLinked):
            if item.symbol in linked:
                yield from _chosen(item.items, linked)
        elif not isinstance(item, asm.Equate | asm.Requirement):
            yield item
