"""Turning one method's instructions into the bytes that leJOS runs, each in its shortest form."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rcxc.artifact import Mark
from rcxc.backends.lejos.linker.instructions import (
    CLASS_OPS,
    JUMPS,
    LOADS,
    MEMBER_OPS,
    SHORT_SLOTS,
    STORES,
    Constant,
    Instruction,
    LimitError,
    LinkError,
    Op,
    Type,
)

SWITCH_OPERAND_WORDS = 2  # What the comparisons that replace a switch add to the stack.
JUMP_SIZE = 3
SUBROUTINE_BYTES = 4  # To store the return address, and to return.
# Arithmetic on longs, remainders of floats, lambdas, arrays of arrays in one step, and `jsr_w`.
UNSUPPORTED = frozenset(
    (97, 101, 105, 109, 113, 114, 115, 117, 121, 123, 125, 127, 129, 131, 148, 186, 197, 201)
)


class TooLargeError(LimitError):
    """Beyond what the image's 16-bit offsets can express, and so far beyond the brick's memory."""

    def __init__(self, size: int) -> None:
        super().__init__(f"the code takes {size} bytes, which does not fit a brick")
        self.size = size


class Assembled(NamedTuple):
    code: bytes
    labels: dict[object, int]
    marks: list[Mark]  # With offsets in `code`.


def size(instruction: Instruction) -> int:
    op, arg = instruction.op, instruction.arg
    if op == Op.PUSH:
        return 1 if -1 <= arg <= 5 else 3 if _fits(arg, 2) and not _fits(arg, 1) else 2
    if op in LOADS or op in STORES:
        return 1 if isinstance(arg, int) and arg < SHORT_SLOTS else 2
    if op in JUMPS or op in MEMBER_OPS or op in CLASS_OPS or op in (Op.IINC, Op.LDC2_W):
        return 3
    return 2 if op in (Op.LDC, Op.NEWARRAY, Op.RET) else int(op != Op.LABEL)


def assemble(code: list[Instruction], number_of: Callable[[Instruction], int]) -> Assembled:
    """`number_of` gives the operand that stands for a constant, a member or a class."""
    code = list(_without_switches(code))
    labels: dict[object, int] = {}
    length = 0
    for instruction in code:
        if instruction.op == Op.LABEL:
            labels[instruction.arg] = length
        length += size(instruction)
    if not _fits(length, 2):
        raise TooLargeError(length)

    output = bytearray()
    marks: list[Mark] = []
    for instruction in code:
        start = len(output)
        if instruction.op in JUMPS:
            output.append(instruction.op)
            output += (labels[instruction.arg] - start).to_bytes(2, "big", signed=True)
        elif instruction.op != Op.LABEL:
            output += _encode(instruction, number_of)
        if (mark := instruction.mark) and len(output) > start:
            if marks and marks[-1].end == start and marks[-1][3:] == mark[3:] and not instruction.is_guarded:
                start = marks.pop().start
            marks.append(mark._replace(start=start, end=len(output)))
    return Assembled(bytes(output), labels, marks)


def _encode(instruction: Instruction, number_of: Callable[[Instruction], int]) -> bytes:
    op, arg = instruction.op, instruction.arg
    operand_size = size(instruction) - 1
    if op in UNSUPPORTED:
        raise LinkError(f"leJOS lacks the JVM's opcode {op}, used on line {instruction.line} of the Java")
    if op == Op.PUSH:
        if operand_size == 0:
            return bytes([Op.ICONST_0 + arg])
        if _fits(arg, 2):
            return bytes([Op.BIPUSH + operand_size - 1]) + int(arg).to_bytes(operand_size, "big", signed=True)
        constant = Constant(Type.I, int(arg).to_bytes(4, "big", signed=True))
        return bytes([Op.LDC, number_of(instruction.becomes(Op.LDC, constant))])
    if op == Op.IINC:
        return bytes([op, arg[0], arg[1] & 0xFF])
    if op in LOADS or op in STORES or op in (Op.RET, Op.NEWARRAY):
        if operand_size:
            return bytes([op, arg])
        kind, first_short = (op - Op.ILOAD, Op.ILOAD_0) if op in LOADS else (op - Op.ISTORE, Op.ISTORE_0)
        return bytes([first_short + kind * SHORT_SLOTS + arg])
    return bytes([op]) + (number_of(instruction).to_bytes(operand_size, "big") if operand_size else b"")


def _without_switches(code: list[Instruction]) -> Iterator[Instruction]:
    """leJOS has no instruction for `switch`, so compare with each case in turn."""
    for instruction in code:
        if instruction.op != Op.SWITCH:
            yield instruction
            continue
        for key, target in instruction.arg.items():
            other = object()
            test = [(Op.DUP, None), (Op.PUSH, key), (Op.IF_ICMPNE, other)]
            for op, arg in (*test, (Op.POP, None), (Op.GOTO, target), (Op.LABEL, other)):
                yield instruction.becomes(op, arg)
        yield instruction.becomes(Op.POP)


def _fits(value: int, byte_count: int) -> bool:
    return -(1 << 8 * byte_count - 1) <= value < 1 << 8 * byte_count - 1
