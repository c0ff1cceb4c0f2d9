"""Collects the steps of one routine."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count

from rcxc.artifact import Mark
from rcxc.backends.h8.runtime import calls
from rcxc.backends.h8.steps import FIRST_VIRTUAL, Item, Point, Probed, Step, Word, Words, registers_of
from rcxc.diagnostics import Span
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import Instruction, Register, Symbol
from rcxc.formats.native_image import UNIT
from rcxc.ir.nodes import Fault

LOOP_WEIGHT = 8


def immediate(number: int, bits: int = 8) -> asm.Immediate:
    """Its low bits, written as a small negative number where they are one."""
    low = number & (1 << bits) - 1
    return asm.Immediate(low - (1 << bits) if bits == 16 and low >= 0xFF00 else low)


def low_byte(word: Word) -> asm.Operand:
    return immediate(word) if isinstance(word, int) else word.low


def high_byte(word: Word) -> asm.Operand:
    return immediate(word >> 8) if isinstance(word, int) else word.high


class Emitter:
    def __init__(self, labels: Iterator[int], is_checked: bool) -> None:
        self.is_checked = is_checked
        self.weight = 1
        self.numbers = count(FIRST_VIRTUAL)
        self._labels = labels
        self._steps: list[Step] = []
        self._cold: list[Step] = []
        self._open: Step | None = None
        self._unwritten: set[int] = set()
        self._failures: dict[object, Symbol] = {}

    @property
    def steps(self) -> list[Step]:
        return self._steps + self._cold

    def variable(self) -> Register:
        return Register(next(self.numbers))

    def temporary(self) -> Register:
        """Whatever first writes a half of it does not read the other."""
        register = self.variable()
        self._unwritten.add(register.number)
        return register

    def new_label(self) -> Symbol:
        return Symbol(f".Lp{next(self._labels)}")

    def place(self, label: Symbol) -> None:
        self.add(asm.Label(label.name))

    def emit(self, mnemonic: str, *operands: asm.Operand | int) -> None:
        parts = (immediate(each) if isinstance(each, int) else each for each in operands)
        self.add(Instruction(mnemonic, tuple(parts)))

    def add(self, item: Item) -> None:
        with self.together() as step:
            step.items.append(item)
            reads, writes = registers_of(item) if isinstance(item, Instruction) else (set(), set())
            step.uses |= reads - step.defs - self._unwritten
            step.defs |= writes
            self._unwritten -= writes
            step.is_pure &= (
                bool(writes) and isinstance(item, Instruction) and isinstance(item.operands[-1], Register)
            )

    @contextmanager
    def together(self) -> Iterator[Step]:
        if self._open:
            yield self._open
            return
        step = self._open = Step([], self.weight)
        yield step
        self._open = None
        self._steps += [step] if step.items else []

    @contextmanager
    def out_of_line(self) -> Iterator[None]:
        """For code that runs only to stop the program."""
        outer = self._steps, self._open, self.weight
        self._steps, self._open, self.weight = [], None, 0
        yield
        self._cold += self._steps
        self._steps, self._open, self.weight = outer

    def move(self, source: Word, target: Register) -> None:
        if isinstance(source, Register):
            if source != target:
                self.emit("mov.w", source, target)
                self._steps[-1].is_copy = True
        elif source & 0xFFFF:
            self.emit("mov.w", immediate(source, 16), target)
        else:
            self.emit("sub.w", target, target)

    def copy(self, word: Word) -> Register:
        """A register that may be changed."""
        self.move(word, result := self.temporary())
        return result

    def register(self, word: Word) -> Register:
        """One that may only be read."""
        return self.copy(word) if isinstance(word, int) else word

    def byte(self, word: Word) -> Register:
        """A register's half with the low byte."""
        if isinstance(word, Register):
            return word.low
        self.emit("mov.b", word, result := self.temporary().low)
        return result

    def call(
        self,
        code: Iterable[Item],
        arguments: Words = (),
        results: int = 0,
        destroys: Iterable[int] = calls.SCRATCH,
    ) -> tuple[Register, ...]:
        """Code that takes words from r0 up, and leaves words there."""
        for word, register in zip(arguments, asm.WORDS, strict=False):
            self.move(word, register)
        uses, defs = set(range(len(arguments))), {*destroys, *range(results)}
        self._steps.append(Step(list(code), self.weight, uses, defs, is_pure=False))
        return tuple(self.copy(register) for register in asm.WORDS[:results])

    def routine(
        self, name: str, arguments: Words, results: int, on_carry: Symbol | None = None
    ) -> tuple[Register, ...]:
        """One of the runtime's."""
        test = [asm.op("bcs", on_carry)] if on_carry else []
        return self.call([asm.op("bsr", Symbol(name)), *test], arguments, results)

    def check(self, fault: Fault, span: Span, operator: str, *operands: Probed) -> Symbol | None:
        """Tell the simulator of an operation that may fail. Gives where a checked image then goes."""
        self.probe(Mark(UNIT, 0, 0, span, pending=fault, is_tested=self.is_checked), operator, *operands)
        if not self.is_checked:
            return None
        if (key := (fault, span.source.name, span.line)) not in self._failures:
            with self.out_of_line():
                self.place(self._failures.setdefault(key, self.new_label()))
                self.fail(fault, span)
        return self._failures[key]

    def probe(self, mark: Mark, operator: str, *operands: Probed) -> None:
        uses = {word.number for each in operands for word in each.words if isinstance(word, Register)}
        self._steps.append(Step([Point(mark, operator, operands)], 0, uses, is_pure=False))

    def fail(self, fault: Fault, span: Span, detail: str = "") -> None:
        self.add(Point(Mark(UNIT, 0, 0, span, failure=fault, detail=detail)))
        self.call(calls.fail(fault, span.line), destroys=())
