"""Writing instructions into tasks and subs."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rcxc.backends.lego.instructions import (
    Input,
    Instr,
    Item,
    Operand,
    Reg,
    Routine,
    SlotArray,
    is_non_volatile,
)
from rcxc.diagnostics import Span, error_at
from rcxc.formats import limits
from rcxc.formats.lego_image import Kind
from rcxc.formats.opcodes import Op, Source
from rcxc.ir.arithmetic import MIRRORED
from rcxc.ir.nodes import INT_MAX, Bounds, Fault, Relation

MAX_EMITTED = 12_000  # Instructions and inlined calls: several times what a brick holds.
LARGEST_BYTE = 255
SHRINK_HINT = "use loops in place of repeated code, shorter tables, and fewer calls from inside functions"


@dataclass(frozen=True)
class Style:
    is_structured: bool  # The code must be expressible as NQC.
    is_checked: bool  # The image tests for faults.
    for_speed: bool = True  # Spend slots and bytes on speed.
    shares_subs: bool = True  # Several tasks may run one sub, whose values must then all be task-local.


class Ranged(NamedTuple):
    operand: Operand
    low: int
    high: int

    @classmethod
    def of(cls, constant: int) -> "Ranged":
        return cls(constant, constant, constant)

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.low, self.high)


class Emitter:
    def __init__(self, style: Style, first: Routine, as_subs: set[Hashable]) -> None:
        self.style = style
        self.routine = first
        self.span = first.span
        self.subs: dict[Hashable, Routine] = {}
        self.pointers: dict[tuple[SlotArray, Reg], Reg] = {}  # By array and index; this block's only.
        self._as_subs = as_subs
        self._stops: dict[Routine, dict[Hashable, tuple[Instr, Fault]]] = {}
        self._next_bit = 1
        self._emitted = 0

    def reg(self, name: str = "", span: Span | None = None) -> Reg:
        self._next_bit <<= 1
        return Reg(name, span or self.span, self._next_bit)

    def emit(self, op: Op, *args: Operand, may_overflow: bool = False) -> Instr:
        self._count_emitted()
        match args:
            case (Item(_, array, may_miss), Item() as other) if array is not other.array and (
                may_miss or other.may_miss
            ):
                args = (args[0], self.copy(other))  # A mark has one range of slots, for both operands.
        instr = Instr(op, self.span, args, may_overflow=may_overflow)
        self.routine.code.append(instr)
        if self.pointers and (op in (Op.CALL, Op.STORE) or any(instr.result is i for _, i in self.pointers)):
            self.pointers.clear()
        return instr

    def set(self, reg: Reg, value: Operand) -> None:
        self.emit(Op.SET, reg, value)

    def copy(self, value: Operand) -> Reg:
        """A temporary to compute in. Coalescing removes the copy wherever it is not needed."""
        return self.apply(Op.SET, value)

    def apply(self, op: Op, value: Operand, may_overflow: bool = False) -> Reg:
        if op is not Op.SET and type(value) is int:
            value = self.copy(value)  # nqc would fold it, in 32 bits.
        reg = self.reg()
        self.emit(op, reg, value, may_overflow=may_overflow)
        return reg

    def compute(self, first: Operand, *steps: tuple[Op, Operand]) -> Reg:
        """A chain of operations whose overflow is impossible, or intended."""
        reg = self.copy(first)
        for op, operand in steps:
            self.emit(op, reg, operand)
        return reg

    def non_volatile(self, value: Operand) -> Operand:
        return value if is_non_volatile(value) else self.copy(value)

    def narrow(self, value: Operand) -> Operand:
        """Make an operand fit an instruction that has only 8 bits for its argument."""
        is_wide = type(value) is Input and value.argument > LARGEST_BYTE
        return self.copy(value) if is_wide else value

    def label(self) -> Instr:
        return Instr(None, self.span)

    def place(self, label: Instr | None = None) -> Instr:
        label = label or self.label()
        self.routine.code.append(label)
        self.pointers.clear()
        return label

    def jump(self, target: Instr) -> None:
        self.emit(Op.JUMP).target = target

    def count_down(self, reg: Reg, target: Instr) -> None:
        self.emit(Op.COUNT_DOWN, reg).target = target

    def branch(self, left: Operand, relation: Relation, right: Operand, target: Instr) -> Instr:
        if type(left) is int:
            left, relation, right = right, MIRRORED[relation], left
        instr = self.emit(Op.TEST, self._testable(left), self._testable(right))
        instr.relation, instr.target = relation, target
        return instr

    def unless(
        self, left: Operand, relation: Relation, right: Operand, *then: tuple[Op, Reg, Operand]
    ) -> None:
        skip = self.label()
        self.branch(left, relation, right, skip)
        for op, reg, operand in then:
            self.emit(op, reg, operand)
        self.place(skip)

    def call(
        self,
        key: Hashable,
        name: str,
        arguments: Sequence[tuple[str, Operand]],
        write: Callable[[list[Reg]], list[Reg]],
    ) -> list[Reg]:
        """Call the code that `write` emits, as a sub if one was chosen, or inline. Gives its results."""
        self._count_emitted()
        parameters = [self.reg(parameter) for parameter, _ in arguments]
        sub = None
        if key in self._as_subs and not self.routine.is_sub:
            sub = self.subs.get(key) or self._write_sub(key, name, parameters, write)
            sub.runners |= self.routine.runners
            parameters = sub.parameters
        for parameter, (_, argument) in zip(parameters, arguments, strict=True):
            self.set(parameter, argument)
        if sub is None:
            return write(parameters)
        self.emit(Op.CALL, sub.number).callee = sub
        return [self.copy(result) for result in sub.results]

    def fail(self, line: int, fault: Fault, detail: str = "") -> None:
        """`Failures` adds the rest, once the whole program is known."""
        first = self.emit(Op.USER_VIEW, 0, 0, min(line, INT_MAX))
        first.failure, first.detail = fault, detail
        self.emit(Op.STOP_ALL)

    def begin(self, routine: Routine) -> None:
        self.routine, self.span = routine, routine.span
        self.pointers.clear()

    def stop(self, fault: Fault) -> Instr:
        """Where a check of this line jumps if it fails. All of a line's checks share it."""
        stops = self._stops.setdefault(self.routine, {})
        return stops.setdefault((self.span[:2], fault), (self.label(), fault))[0]

    def finish(self) -> None:
        """The stops come last, out of the way of the code that runs."""
        end = self.label()
        if stops := self._stops.pop(self.routine, {}):
            self.jump(end)
        for label, fault in stops.values():
            self.span = self.place(label).span
            self.fail(label.span.line, fault)
        self.span = end.span
        self.place(end)
        self.emit(Op.RETURN)

    def _write_sub(
        self, key: Hashable, name: str, parameters: list[Reg], write: Callable[[list[Reg]], list[Reg]]
    ) -> Routine:
        caller, span = self.routine, self.span
        sub = Routine(Kind.SUB, len(self.subs), name, span, parameters=parameters, runners=caller.runners)
        self.subs[key] = sub
        self.begin(sub)
        sub.results = write(parameters)
        self.finish()
        self.begin(caller)
        self.span = span
        return sub

    def _testable(self, value: Operand) -> Operand:
        if self.style.is_structured and type(value) is Input and value.source is Source.RANDOM:
            return self.copy(value)  # As nqc would, in a slot of its own choice.
        return self.narrow(value)

    def _count_emitted(self) -> None:
        self._emitted += 1
        if self._emitted > MAX_EMITTED:
            raise error_at(
                self.span,
                f"the program grows to more than {MAX_EMITTED} instructions here, "
                f"and the brick has {limits.MEMORY} bytes",
                SHRINK_HINT,
            )
