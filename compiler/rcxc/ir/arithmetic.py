"""The meaning of the IR's operators. Constant folding and the back ends are tested against it."""

import operator
from collections.abc import Callable

from rcxc.ir.nodes import INT_MAX, INT_MIN, BinaryOp, Fault, Relation, UnaryOp

UNARY: dict[UnaryOp, Callable[[int], int]] = {
    UnaryOp.NEGATE: operator.neg,
    UnaryOp.INVERT: operator.invert,
    UnaryOp.ABS: abs,
    UnaryOp.NOT: lambda value: int(not value),
}

BINARY: dict[BinaryOp, Callable[[int, int], int]] = {
    BinaryOp.ADD: operator.add,
    BinaryOp.SUBTRACT: operator.sub,
    BinaryOp.MULTIPLY: operator.mul,
    BinaryOp.FLOOR_DIVIDE: operator.floordiv,
    BinaryOp.MODULO: operator.mod,
    BinaryOp.AND: operator.and_,
    BinaryOp.OR: operator.or_,
    BinaryOp.XOR: operator.xor,
    BinaryOp.SHIFT_LEFT: operator.lshift,
    BinaryOp.SHIFT_RIGHT: operator.rshift,
    BinaryOp.MIN: min,
    BinaryOp.MAX: max,
}

RELATIONS: dict[Relation, Callable[[int, int], bool]] = {
    Relation.EQUAL: operator.eq,
    Relation.NOT_EQUAL: operator.ne,
    Relation.LESS: operator.lt,
    Relation.LESS_EQUAL: operator.le,
    Relation.GREATER: operator.gt,
    Relation.GREATER_EQUAL: operator.ge,
}
OPPOSITE = {
    Relation.EQUAL: Relation.NOT_EQUAL,
    Relation.NOT_EQUAL: Relation.EQUAL,
    Relation.LESS: Relation.GREATER_EQUAL,
    Relation.LESS_EQUAL: Relation.GREATER,
    Relation.GREATER: Relation.LESS_EQUAL,
    Relation.GREATER_EQUAL: Relation.LESS,
}
MIRRORED = {
    Relation.EQUAL: Relation.EQUAL,
    Relation.NOT_EQUAL: Relation.NOT_EQUAL,
    Relation.LESS: Relation.GREATER,
    Relation.LESS_EQUAL: Relation.GREATER_EQUAL,
    Relation.GREATER: Relation.LESS,
    Relation.GREATER_EQUAL: Relation.LESS_EQUAL,
}


def fits(value: int) -> bool:
    return INT_MIN <= value <= INT_MAX


def unary(op: UnaryOp, operand: int) -> int | Fault:
    result = UNARY[op](operand)
    return result if fits(result) else Fault.OVERFLOW


def binary(op: BinaryOp, left: int, right: int) -> int | Fault:
    if right == 0 and op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO):
        return Fault.ZERO_DIVISOR
    if right < 0 and op in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT):
        return Fault.NEGATIVE_SHIFT
    result = BINARY[op](left, right)
    return result if fits(result) else Fault.OVERFLOW
