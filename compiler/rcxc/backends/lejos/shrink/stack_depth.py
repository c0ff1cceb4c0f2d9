"""How deep the operand stack gets, now that all routines share one."""

from rcxc.backends.lejos.linker.assemble import SWITCH_OPERAND_WORDS
from rcxc.backends.lejos.linker.instructions import (
    ARRAY_LOADS,
    ARRAY_STORES,
    BRANCHES,
    ZERO_TESTS,
    Instruction,
    LimitError,
    LinkError,
    Op,
)
from rcxc.backends.lejos.shrink.flow_graph import Routine

# The stack is one array of at most 511 words, and the firmware asks for half as much again as it needs.
MAX_STACK_WORDS = 338
MAX_OPERAND_WORDS = 200
# Later passes may push a little more: a copy, a return address, or the operands of a switch.
MARGIN = SWITCH_OPERAND_WORDS

_CHANGES: dict[int, int] = {
    op: change
    for change, ops in {
        2: (Op.LCONST_0, Op.LCONST_1, Op.LDC2_W, Op.DUP2),
        1: (
            Op.PUSH, Op.ADDRESS, Op.LDC, Op.ILOAD, Op.RET, Op.DUP, Op.DUP_X1, Op.DUP_X2, Op.I2L,
            Op.FCONST_1, Op.FCONST_2,
        ),
        0: (
            Op.INEG, Op.I2B, Op.I2C, Op.I2S, Op.SWAP, Op.GETFIELD, Op.NEWARRAY, Op.ARRAYLENGTH, Op.RETURN,
            Op.FNEG, Op.I2F, Op.F2I,
        ),
        -1: (
            Op.ISTORE, Op.POP, Op.L2I, Op.IADD, Op.ISUB, Op.IMUL, Op.IDIV, Op.IREM, Op.ISHL, Op.ISHR,
            Op.IUSHR, Op.IAND, Op.IOR, Op.IXOR, Op.SWITCH, Op.ATHROW, *ZERO_TESTS, *ARRAY_LOADS,
            Op.FADD, Op.FSUB, Op.FMUL, Op.FDIV, Op.FCMPL, Op.FCMPG,
        ),
        -2: (Op.POP2, *BRANCHES.difference(ZERO_TESTS)),
        -3: tuple(ARRAY_STORES),
    }.items()
    for op in ops
}  # fmt: skip


def operand_words(routines: list[Routine]) -> int:
    """Takes callees first. It also proves that every path leaves the stack as it should."""
    peaks: dict[Routine, int] = {}
    for routine in routines:
        peak = routine.parameter_words + 1  # With the return address.
        depths = {routine.entry: routine.parameter_words}
        for block in routine.blocks():
            depth = depths[block]
            for instruction in block.code:
                if instruction.op == Op.JSR:
                    peak = max(peak, depth - instruction.arg.parameter_words + peaks[instruction.arg])
                depth += _change(instruction)
                peak = max(peak, depth)
                if peak > MAX_OPERAND_WORDS:
                    raise LimitError(
                        f"this keeps more than {MAX_OPERAND_WORDS} values waiting at once, "
                        f"and leJOS's whole stack has room for {MAX_STACK_WORDS}",
                        "work it out in several steps",
                        instruction.mark,
                    )
                if depth < 0 or (instruction.op == Op.RETURN and depth != routine.result_words):
                    raise LinkError("its code does not balance the stack")
            if any(depths.setdefault(successor, depth) != depth for successor in block.successors()):
                raise LinkError("its code does not balance the stack")
        peaks[routine] = peak
    return max(peaks.values()) + MARGIN


def _change(instruction: Instruction) -> int:
    if instruction.op in (Op.JSR, Op.INVOKESTATIC):
        return int(instruction.arg.result_words - instruction.arg.parameter_words)
    if instruction.op not in _CHANGES:
        raise LinkError(f"it has the opcode {instruction.op}")
    return _CHANGES[instruction.op]
