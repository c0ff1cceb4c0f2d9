"""Gives each branch the shortest form that reaches its target."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.encoding import size_of
from rcxc.formats.h8.nodes import Absolute, Instruction, Item, Label, Symbol, op

_JUMPS = {"bra": "jmp", "bsr": "jsr"}


def item_size(item: Item) -> int:
    if isinstance(item, Instruction):
        return size_of(item)
    if isinstance(item, asm.Data):
        return item.width * len(item.values)
    return item.size if isinstance(item, asm.Space) else 0


def relaxed(items: Sequence[Item], origin: int, constants: Mapping[str, int]) -> list[Item]:
    """All branches start short, and only ever grow, so this ends."""
    items = _without_idle_branches(items)
    sizes = [item_size(item) for item in items]
    labels = [(item.name, index) for index, item in enumerate(items) if isinstance(item, Label)]
    short = {
        index: (item.mnemonic, item.operands[0])
        for index, item in enumerate(items)
        if isinstance(item, Instruction) and item.operands and isinstance(item.operands[0], Symbol)
    }
    long: dict[int, list[Item]] = {}
    while True:
        addresses = list(accumulate(sizes, initial=origin))
        symbols = {**constants, **{name: addresses[index] for name, index in labels}}
        too_far = [
            index
            for index, (_, target) in short.items()
            if not -128 <= symbols[target.name] + target.offset - addresses[index + 1] < 128
        ]
        if not too_far:
            return [each for index, item in enumerate(items) for each in long.get(index, (item,))]
        for index in too_far:
            long[index] = _long_form(*short.pop(index), skip=f".L.past{index}")
            sizes[index] = sum(map(item_size, long[index]))


def _long_form(mnemonic: str, target: Symbol, skip: str) -> list[Item]:
    if mnemonic in _JUMPS:
        return [op(_JUMPS[mnemonic], Absolute(target))]
    return [op(asm.OPPOSITE[mnemonic], Symbol(skip)), op("jmp", Absolute(target)), Label(skip)]


def _without_idle_branches(items: Sequence[Item]) -> list[Item]:
    """A branch to the next instruction does nothing."""
    kept: list[Item] = []
    next_labels: list[tuple[Symbol]] = []
    for item in reversed(items):
        if isinstance(item, Label):
            next_labels.append((Symbol(item.name),))
        elif isinstance(item, Instruction) and item.mnemonic in asm.OPPOSITE and item.operands in next_labels:
            continue
        elif not isinstance(item, asm.Comment):
            next_labels = []
        kept.append(item)
    return kept[::-1]
