"""Peephole optimisation of a routine that has its registers."""

from collections.abc import Iterator

from rcxc.backends.h8.steps import Item, branch_target, ends_flow
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import Instruction, Label, op

_RETURN = op("rts")
_ZERO_OR_SIGN = ("beq", "bne", "bpl", "bmi")


def improve(items: list[Item]) -> list[Item]:
    while True:
        shorter = _by_neighbours(list(_reachable(_threaded(items))))
        if shorter == items:
            return [_with_short_address(item) for item in items]
        items = shorter


def _code_at_labels(items: list[Item]) -> dict[str, int]:
    """The place of the first instruction from each label on."""
    places, following = {}, len(items)
    for place in reversed(range(len(items))):
        if isinstance(item := items[place], Instruction):
            following = place
        elif isinstance(item, Label):
            places[item.name] = following
    return places


def _threaded(items: list[Item]) -> Iterator[Item]:
    """A branch to a jump goes where that does, and one to the next instruction goes."""
    places = _code_at_labels(items)
    for place, item in enumerate(items):
        if isinstance(item, Instruction) and (target := branch_target(item)) in places:
            at = places[target]
            if at > place and not any(isinstance(items[n], Instruction) for n in range(place + 1, at)):
                continue
            first = items[at] if at < len(items) else None
            if isinstance(first, Instruction) and first.mnemonic == "bra":
                onward = places.get(branch_target(first) or "", len(items))
                if (
                    onward == len(items)
                    or branch_target(items[onward]) is None
                    or not ends_flow(items[onward])
                ):
                    item = op(item.mnemonic, *first.operands)
            elif first == _RETURN and item.mnemonic == "bra":
                item = _RETURN
        yield item


def _reachable(items: Iterator[Item]) -> Iterator[Item]:
    every = list(items)
    used, is_reached = set(map(branch_target, every)), True
    for item in every:
        if isinstance(item, Label):
            if item.name not in used:
                continue
            is_reached = True
        if is_reached:
            yield item
            is_reached = not ends_flow(item)


def _by_neighbours(items: list[Item]) -> list[Item]:
    """Comments and points lie between instructions as if they were not there."""
    places = [place for place, item in enumerate(items) if isinstance(item, Instruction | Label)]
    code_at = _code_at_labels(items)
    changes: dict[int, Item | None] = {}
    for first, second, third in zip(places, places[1:], [*places[2:], None], strict=False):
        before, item = items[first], items[second]
        if first in changes or not (isinstance(before, Instruction) and isinstance(item, Instruction)):
            continue
        after = None if third is None else items[third]
        skips_item = (
            isinstance(after, Label) and code_at.get(branch_target(before) or "") == code_at[after.name]
        )
        if item.mnemonic == "bra" and before.mnemonic != "bra" and skips_item:
            changes |= {first: op(asm.OPPOSITE[before.mnemonic], *item.operands), second: None}
        elif item == _RETURN and before.mnemonic == "bsr":
            changes |= {first: op("bra", *before.operands), second: None}
        elif _is_test(item):
            if isinstance(after, Instruction) and _sets_flags_of(before, item.operands[0], after.mnemonic):
                changes[second] = None
        elif item.mnemonic == before.mnemonic == "mov.w" and item.operands[0] == before.operands[1]:
            # It loads what has just been stored. It sets the same flags too.
            source, middle = before.operands
            if item.operands[1] == source and not isinstance(source, asm.Displaced):
                changes[second] = None
            elif isinstance(middle, asm.Absolute | asm.Displaced):
                changes[second] = op("mov.w", source, item.operands[1])
    kept = (changes.get(place, item) for place, item in enumerate(items))
    return [item for item in kept if item is not None]


def _is_test(item: Instruction) -> bool:
    return item.mnemonic == "mov.w" and item.operands[0] == item.operands[1]


def _sets_flags_of(instruction: Instruction, register: asm.Operand, branch: str) -> bool:
    if instruction.mnemonic == "mov.w":
        return register in instruction.operands
    is_sum = instruction.mnemonic in ("add.w", "sub.w") and instruction.operands[1] == register
    return is_sum and branch in _ZERO_OR_SIGN


def _with_short_address(item: Item) -> Item:
    if not isinstance(item, Instruction):
        return item
    operands = (
        asm.Indirect(each.register) if isinstance(each, asm.Displaced) and each.value == 0 else each
        for each in item.operands
    )
    return op(item.mnemonic, *operands)
