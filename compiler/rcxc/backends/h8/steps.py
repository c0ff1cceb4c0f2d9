"""Code over virtual registers. Those from `FIRST_VIRTUAL` up have yet to be given a real one."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rcxc.artifact import Mark
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import Instruction, Register

REAL = range(7)  # r7 is the stack pointer.
FIRST_VIRTUAL = 8

Word = Register | int
Words = tuple[Word, ...]  # A value of 16 or 32 bits, the high word first.

_ONLY_READ = frozenset({"cmp.b", "cmp.w", "btst", "bld", "push"})
_ENDS = frozenset({"bra", "rts"})


class Probed(NamedTuple):
    words: tuple[Word | asm.Displaced, ...]
    is_signed: bool = True


@dataclass(frozen=True)
class Point:
    """A place in the code that the source map describes. It takes no room."""

    mark: Mark
    operator: str = ""
    operands: tuple[Probed, ...] = ()


Item = asm.Item | Point


@dataclass(slots=True)
class Step:
    """Instructions that stay together, since a spill between them would change the flags."""

    items: list[Item]
    weight: int = 1  # A guess at how often it runs.
    uses: set[int] = field(default_factory=set)
    defs: set[int] = field(default_factory=set)
    is_copy: bool = False
    is_pure: bool = True  # It does nothing but write its registers.

    @property
    def label(self) -> str | None:
        return self.items[0].name if isinstance(self.items[0], asm.Label) else None

    @property
    def targets(self) -> list[str]:
        return [target for item in self.items if (target := branch_target(item))]

    @property
    def falls_through(self) -> bool:
        return not ends_flow(self.items[-1])


def branch_target(item: Item) -> str | None:
    is_branch = isinstance(item, Instruction) and item.mnemonic in asm.OPPOSITE
    return str(item.operands[0]) if is_branch and isinstance(item, Instruction) else None


def ends_flow(item: Item) -> bool:
    """Data in code is the line's number that follows a call of a failure."""
    return isinstance(item, asm.Data) or (isinstance(item, Instruction) and item.mnemonic in _ENDS)


def registers_of(instruction: Instruction) -> tuple[set[int], set[int]]:
    """Those that it reads, and those that it writes. Writing a half also reads the other."""
    name, operands = instruction.mnemonic, instruction.operands
    reads, writes = set(), set()
    for place, operand in enumerate(operands, 1):
        if isinstance(operand, asm.Indirect | asm.Displaced | asm.PreDecrement | asm.PostIncrement):
            reads.add(operand.register.number)
            if isinstance(operand, asm.PreDecrement | asm.PostIncrement):
                writes.add(operand.register.number)
        elif isinstance(operand, Register):
            is_result = place == len(operands) and name not in _ONLY_READ
            if is_result and not (name[:3] == "mov" and operands[0] == operand):
                writes.add(operand.number)
            if not (is_result and name == "mov.w"):
                reads.add(operand.number)
    return set() if name == "sub.w" and operands[0] == operands[1] else reads, writes
