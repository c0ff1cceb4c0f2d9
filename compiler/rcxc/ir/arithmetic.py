"""The meaning of the IR's operators. Constant folding and the back ends are tested against it."""

import math
import operator
import struct
from collections.abc import Callable

from rcxc.ir import nodes as ir
from rcxc.ir.nodes import (
    BinaryOp,
    Fault,
    FloatOp,
    FloatUnaryOp,
    Overflow,
    Relation,
    Type,
    UnaryOp,
)

LONGEST_SHIFT = Type.INT32.bits  # A longer one changes nothing more.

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

FLOAT_UNARY: dict[FloatUnaryOp, Callable[[float], float]] = {
    FloatUnaryOp.NEGATE: operator.neg,
    FloatUnaryOp.ABS: abs,
}

FLOAT_BINARY: dict[FloatOp, Callable[[float, float], float]] = {
    FloatOp.ADD: operator.add,
    FloatOp.SUBTRACT: operator.sub,
    FloatOp.MULTIPLY: operator.mul,
    FloatOp.DIVIDE: operator.truediv,
    FloatOp.MIN: min,
    FloatOp.MAX: max,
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


def unary(op: UnaryOp, operand: int, int_type: Type = Type.INT16) -> int | Fault:
    result = UNARY[op](operand)
    return result if int_type.holds(result) else Fault.OVERFLOW


def binary(op: BinaryOp, left: int, right: int, int_type: Type = Type.INT16) -> int | Fault:
    result = _exact(op, left, right)
    return result if isinstance(result, Fault) or int_type.holds(result) else Fault.OVERFLOW


def evaluate(expr: ir.Arithmetic, *operands: int) -> int | Fault:
    """What an operation gives for these values of its operands."""
    match expr:
        case ir.Unary():
            result: int | Fault = UNARY[expr.op](*operands)
        case ir.Binary():
            result = _exact(expr.op, *operands)
        case ir.Scale():
            result = _exact(expr.op, operands[0] * expr.factor, expr.divisor)
    if isinstance(result, Fault) or expr.type.holds(result):
        return result
    return expr.type.wrap(result) if expr.overflow is Overflow.WRAPS else Fault.OVERFLOW


def _exact(op: BinaryOp, left: int, right: int) -> int | Fault:
    """A left shift is cut short where it is too long for any type."""
    if right == 0 and op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO):
        return Fault.ZERO_DIVISOR
    if right < 0 and op in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT):
        return Fault.NEGATIVE_SHIFT
    return BINARY[op](left, min(right, LONGEST_SHIFT) if op is BinaryOp.SHIFT_LEFT else right)


def single(value: float) -> float:
    """The nearest IEEE single, which may be infinite."""
    try:
        return float(struct.unpack("<f", struct.pack("<f", value))[0])
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def float_binary(op: FloatOp, left: float, right: float) -> float | Fault:
    if op is FloatOp.DIVIDE and right == 0:
        return Fault.ZERO_DIVISOR
    result = single(FLOAT_BINARY[op](left, right))
    return result if math.isfinite(result) else Fault.FLOAT_OVERFLOW


def to_int(value: float, int_type: Type) -> int | Fault:
    return int(value) if int_type.holds(int(value)) else Fault.OVERFLOW
