"""Methods as graphs of blocks, with variables in place of slots and fields.

A call is a `jsr` to a `Routine`. Arguments and results lie on the operand stack.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from rcxc.backends.lejos.linker import firmware
from rcxc.backends.lejos.linker.instructions import (
    BRANCHES,
    LOADS,
    RETURNS,
    STORES,
    Instruction,
    JavaClass,
    LinkError,
    Member,
    Method,
    Op,
    Type,
)

TERMINATORS = BRANCHES | {Op.SWITCH, Op.RETURN, Op.RET, Op.ATHROW}


@dataclass(eq=False, slots=True)
class Variable:
    is_static: bool = False


@dataclass(eq=False, slots=True)
class Block:
    """Only the last instruction may be one of the `TERMINATORS`. Unless that jumps, `next` follows."""

    code: list[Instruction] = field(default_factory=list)
    next: Block | None = None

    @property
    def last_op(self) -> int | None:
        return self.code[-1].op if self.code else None

    @property
    def only_goes_on(self) -> bool:
        return self.last_op not in TERMINATORS

    def successors(self) -> list[Block]:
        found = [self.next] if self.next else []
        if self.last_op in BRANCHES:
            found.append(self.code[-1].arg)
        elif self.last_op == Op.SWITCH:
            found += self.code[-1].arg.values()
        return found

    def retarget(self, change: Callable[[Block], Block]) -> None:
        self.next = self.next and change(self.next)
        if self.last_op in BRANCHES:
            self.code[-1] = self.code[-1].becomes(self.code[-1].op, change(self.code[-1].arg))
        elif self.last_op == Op.SWITCH:
            cases = {key: change(target) for key, target in self.code[-1].arg.items()}
            self.code[-1] = self.code[-1].becomes(Op.SWITCH, cases)

    def split(self, index: int) -> Block:
        """Move the code from `index` on into a new block after this one."""
        self.next = Block(self.code[index:], self.next)
        del self.code[index:]
        return self.next


@dataclass(eq=False, slots=True)
class Routine:
    parameter_words: int = 0
    result_words: int = 0
    entry: Block = field(default_factory=Block)

    def blocks(self) -> list[Block]:
        return reach([self.entry], Block.successors)

    def instructions(self) -> Iterator[Instruction]:
        return (instruction for block in self.blocks() for instruction in block.code)

    def calls(self) -> list[Routine]:
        return [instruction.arg for instruction in self.instructions() if instruction.op == Op.JSR]


def predecessors_of(blocks: list[Block]) -> dict[Block, list[Block]]:
    found: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for successor in block.successors():
            found[successor].append(block)
    return found


def reach(entries: Iterable[Block], successors: Callable[[Block], list[Block]]) -> list[Block]:
    """Depth first, so the order is near that of the source."""
    found: dict[Block, None] = {}
    pending = list(entries)[::-1]
    while pending:
        if (block := pending.pop()) not in found:
            found[block] = None
            pending += reversed(successors(block))
    return list(found)


def skip_empty(block: Block) -> Block:
    seen = set()
    while not block.code and block.next and block not in seen:
        seen.add(block)
        block = block.next
    return block


def callees_first(roots: list[Routine]) -> list[Routine]:
    calls: dict[Routine, list[Routine]] = {}
    pending = list(roots)
    while pending:
        if (routine := pending.pop()) not in calls:
            calls[routine] = routine.calls()
            pending += calls[routine]
    try:
        return list(TopologicalSorter(calls).static_order())
    except CycleError:
        raise LinkError("a method calls itself") from None


def build_routines(classes: Mapping[str, JavaClass], main_class: str) -> tuple[Routine, Routine | None]:
    """`main`, which begins by running the classes' initialisers, and its handler."""
    methods = {method.member: method for owner in classes.values() for method in owner.methods.values()}
    routines = {
        member: Routine(member.parameter_words, member.result_words)
        for member, method in methods.items()
        if not method.is_native
    }
    statics = {
        member: Variable(is_static=True) for owner in classes.values() for member in owner.static_fields
    }
    main_method = classes[main_class].methods[firmware.MAIN]
    main, handler = routines[main_method.member], None
    for member, routine in routines.items():
        method = methods[member]
        builder = _Builder(routines, statics)
        body = builder.build(method)
        if routine is not main:
            stores = [builder.local(Op.ISTORE, slot) for slot in range(routine.parameter_words)]
            routine.entry = Block(stores[::-1], body)
            continue
        initialisers = [r for m, r in routines.items() if m.signature == firmware.INITIALISER]
        main.parameter_words = 0
        main.entry = Block([Instruction(Op.JSR, initialiser) for initialiser in initialisers], body)
        if method.handlers:
            handler = Routine(parameter_words=1, entry=builder.block_at(method.handlers[0].target))
    return main, handler


class _Builder:
    def __init__(self, routines: Mapping[Member, Routine], statics: Mapping[Member, Variable]) -> None:
        self._routines = routines
        self._statics = statics
        self._locals: dict[int, Variable] = {}
        self._labelled: dict[object, Block] = {}

    def local(self, op: int, slot: int) -> Instruction:
        return Instruction(op, self._locals.setdefault(slot, Variable()))

    def block_at(self, label: object) -> Block:
        return self._labelled.setdefault(label, Block())

    def build(self, method: Method) -> Block:
        entry = block = Block()
        for instruction in map(self._translate, method.code):
            if instruction.op == Op.LABEL:
                block.next = self.block_at(instruction.arg)
                block = block.next
            elif instruction.op == Op.GOTO:
                block.next, block = self.block_at(instruction.arg), Block()
            else:
                block.code.append(instruction)
                if instruction.op in (Op.RETURN, Op.ATHROW):
                    block = Block()
                elif instruction.op in TERMINATORS:
                    block = block.split(len(block.code))
        for block in reach([entry], Block.successors):
            if block.only_goes_on and not block.next:
                raise LinkError(f"{method.member} has no end")
            has_cases = block.last_op == Op.SWITCH and block.code[-1].arg
            if has_cases and block.next and skip_empty(block.next) is block:
                block.next = None  # `for (;;) switch` with no default would hang, so no other value comes.
        return entry

    def _translate(self, instruction: Instruction) -> Instruction:
        # leJOS's locals are untyped words, so one pair of instructions serves ints and references.
        op, arg = instruction.op, instruction.arg
        if op in LOADS or op in STORES:
            return instruction.becomes(*self.local(Op.ILOAD if op in LOADS else Op.ISTORE, arg)[:2])
        if op in (Op.GETSTATIC, Op.PUTSTATIC):
            return instruction.becomes(Op.ILOAD if op == Op.GETSTATIC else Op.ISTORE, self._statics[arg])
        if op == Op.FCONST_0 or (op == Op.LDC and arg.type is Type.F):
            return instruction.becomes(Op.PUSH, int.from_bytes(arg.data if arg else b"", "big", signed=True))
        if op in RETURNS:
            return instruction.becomes(Op.RETURN)
        if op == Op.INVOKESTATIC and arg in self._routines:
            return instruction.becomes(Op.JSR, self._routines[arg])
        if op in BRANCHES:
            return instruction.becomes(op, self.block_at(arg))
        if op == Op.SWITCH:
            return instruction.becomes(op, {key: self.block_at(label) for key, label in arg.items()})
        if op in (Op.JSR, Op.RET):
            raise LinkError("it has a subroutine")
        return instruction
