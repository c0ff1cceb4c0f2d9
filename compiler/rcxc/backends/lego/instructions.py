"""The machine IR: the brick's instructions, with registers and labels in place of slots and offsets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rcxc.artifact import Limit
from rcxc.diagnostics import Span
from rcxc.formats.lego_image import Kind
from rcxc.formats.opcodes import Op, Source
from rcxc.ir.bounds import TRUTH, compare_bounds
from rcxc.ir.nodes import ANY_INT, INT_MIN, Bounds, Fault, Relation


@dataclass(eq=False, slots=True)
class Reg:
    """A virtual register, which allocation gives a slot. A temporary has no name."""

    name: str
    span: Span
    bit: int  # Its bit in sets of live registers. A *fixed* register has 0, and never shares its slot.
    is_volatile: bool = False  # Another task can change it.
    is_atomic: bool = False  # Another task or the display could see it, so it never holds a partial result.
    outlives_subs: bool = False  # A Python global that only one task uses: it stays live when a sub returns.
    needs_global: bool = False
    array: SlotArray | None = field(default=None, repr=False)
    slot: int = -1


@dataclass(eq=False, slots=True)
class SlotArray:
    """A list: registers in neighbouring slots."""

    name: str
    span: Span
    regs: list[Reg] = field(default_factory=list)
    mask: int = 0
    is_first: bool = False  # It starts at slot 0, so an index is also a slot's number.
    is_indexed: bool = False  # If not, its registers need not be neighbours after all.

    @property
    def slots(self) -> range:
        return range(self.regs[0].slot, self.regs[0].slot + len(self.regs))


class Input(NamedTuple):
    source: Source
    argument: int = 0


class Item(NamedTuple):
    """An indirect access to an array: `pointer` holds the number of the slot."""

    pointer: Reg
    array: SlotArray
    may_miss: bool  # The index may be out of range.


class Address(NamedTuple):
    """The number of an array's first slot, plus `offset`: a constant, once slots are allocated."""

    array: SlotArray
    offset: int = 0


class Probe(NamedTuple):
    """An indirect read whose only purpose is to let the simulator check an index against a length."""

    pointer: Reg
    length: int


Operand = int | Reg | Input | Item | Address | Probe


@dataclass(eq=False, slots=True)
class Instr:
    """One instruction, or, with no `op`, a label. Jumps are written in their short form."""

    op: Op | None
    span: Span
    args: tuple[Operand, ...] = ()
    target: Instr | None = field(default=None, repr=False)
    relation: Relation = Relation.EQUAL  # Of a TEST. Any of the six, though the brick has only four.
    callee: Routine | None = field(default=None, repr=False)
    may_overflow: bool = False  # If it does, that is the user's error.
    failure: Fault | None = None
    detail: str = ""
    limit: Limit | None = None  # For the simulator's message.

    @property
    def guard(self) -> Item | Probe | None:
        """The operand whose index may be out of range."""
        for arg in self.args:
            if type(arg) is Probe or (type(arg) is Item and arg.may_miss):
                return arg
        return None

    @property
    def may_fault(self) -> bool:
        if self.op is Op.DIVIDE and not (type(self.args[1]) is int and self.args[1]):
            return True
        return bool(self.may_overflow or self.failure or self.guard or self.limit)

    @property
    def result(self) -> Reg | None:
        """The register that it writes."""
        first = self.args[0] if self.op in WRITERS else None
        return first if type(first) is Reg else None

    def registers(self) -> Iterator[Reg]:
        """The registers among its operands. Of an indirect access, that is only the pointer."""
        for arg in self.args:
            if type(arg) is Reg:
                yield arg
            elif type(arg) is Item or type(arg) is Probe:
                yield arg.pointer


Code = list[Instr]


@dataclass(eq=False, slots=True)
class Routine:
    """A task or a sub. If it can end, its code ends in a label and a RETURN, which take no bytes."""

    kind: Kind
    number: int
    name: str
    span: Span
    code: Code = field(default_factory=list, repr=False)
    parameters: list[Reg] = field(default_factory=list)
    results: list[Reg] = field(default_factory=list)
    runners: int = 0  # A bit for each task that runs it.

    @property
    def is_sub(self) -> bool:
        return self.kind is Kind.SUB


REPLACERS = frozenset({Op.SET, Op.SIGN, Op.ABS})
UPDATERS = frozenset({Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.AND, Op.OR})
ARITHMETIC = REPLACERS | UPDATERS
WRITERS = ARITHMETIC | {Op.COUNT_DOWN}
DEAD_ENDS = frozenset({Op.JUMP, Op.RETURN, Op.STOP_ALL})

# The global that shows the line of a failure. All else has stopped by then, so its owner does not need it.
FAILED_LINE = Input(Source.VARIABLE, 0)

STRICT = frozenset({Relation.LESS, Relation.GREATER})


def wrap(value: int) -> int:
    """What the brick's 16 bits make of a number."""
    return (value - INT_MIN) % 0x10000 + INT_MIN


def decide(relation: Relation, left: Operand, right: Operand) -> bool | None:
    """The outcome of a test, if its constants settle it."""
    if type(left) is not int and type(right) is not int:
        return None
    ranges = [Bounds(side, side) if type(side) is int else ANY_INT for side in (left, right)]
    outcome = compare_bounds(relation, *ranges)
    return None if outcome == TRUTH else bool(outcome.low)


def takes_two(relation: Relation, args: tuple[Operand, ...]) -> bool:
    """The brick has no < or >. Without a constant to adjust, they cost a test and a jump."""
    return relation in STRICT and not any(type(arg) is int for arg in args)


def loop_depths(code: Code) -> list[int]:
    """How many loops each instruction is inside."""
    starts: dict[Instr, int] = {}
    ends: dict[int, int] = {}
    for index, instr in enumerate(code):
        if instr.op is None:
            starts[instr] = index
        elif instr.target in starts:
            ends[starts[instr.target]] = index
    changes = [0] * (len(code) + 1)
    for start, end in ends.items():
        changes[start] += 1
        changes[end + 1] -= 1
    depth = 0
    return [depth := depth + change for change in changes[:-1]]


def is_non_volatile(operand: Operand) -> bool:
    """Whether reading it twice gives the same value."""
    if type(operand) is Reg:
        return not operand.is_volatile
    if type(operand) is Item:
        return not (operand.pointer.is_volatile or operand.array.regs[0].is_volatile)
    return type(operand) is int or type(operand) is Address
