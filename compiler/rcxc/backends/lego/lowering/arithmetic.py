"""Python's operators from the brick's, which round toward zero and lack %, ^ and shifts.

Each sequence is right for every pair of operands within the given ranges. Only the instructions whose
overflow is the user's are flagged: the others may wrap on purpose. `operations` adds the checks.
"""

from rcxc.artifact import Limit
from rcxc.backends.lego.instructions import Operand, Reg, wrap
from rcxc.backends.lego.lowering import checks
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged
from rcxc.formats.opcodes import Op
from rcxc.ir.bounds import contains
from rcxc.ir.nodes import ANY_INT, INT_MIN, BinaryOp, Bounds, Fault, Relation, Type, UnaryOp

NATIVE = {
    BinaryOp.ADD: Op.ADD,
    BinaryOp.SUBTRACT: Op.SUBTRACT,
    BinaryOp.MULTIPLY: Op.MULTIPLY,
    BinaryOp.AND: Op.AND,
    BinaryOp.OR: Op.OR,
}
WORD_BITS = Type.INT16.bits
LONGEST_STEP = WORD_BITS - 2  # The largest power of two that is a positive constant.
CAN_DOUBLE = Limit(Bounds(INT_MIN // 2, -INT_MIN // 2 - 1), Fault.OVERFLOW, "{} << 1")


def unary(out: Emitter, op: UnaryOp, value: Ranged, may_overflow: bool) -> Operand:
    if op is UnaryOp.ABS:
        return out.apply(Op.ABS, value.operand, may_overflow=may_overflow)
    if op is UnaryOp.INVERT:
        return out.compute(-1, (Op.SUBTRACT, value.operand))
    return _update(out, Op.MULTIPLY, value.operand, -1, may_overflow)


def binary(out: Emitter, op: BinaryOp, left: Ranged, right: Ranged, may_overflow: bool = False) -> Operand:
    match op:
        case BinaryOp.FLOOR_DIVIDE:
            return _floor_divide(out, left, right, may_overflow)
        case BinaryOp.MODULO:
            return _modulo(out, left, right)
        case BinaryOp.XOR:
            return _xor(out, *_constant_last(left, right))
        case BinaryOp.SHIFT_LEFT:
            return _shift_left(out, left, right, may_overflow)
        case BinaryOp.SHIFT_RIGHT:
            return _shift_right(out, left, right)
        case BinaryOp.MIN | BinaryOp.MAX:
            left, right = _constant_last(left, right)
            result, other = out.copy(left.operand), out.non_volatile(right.operand)
            keep = Relation.LESS_EQUAL if op is BinaryOp.MIN else Relation.GREATER_EQUAL
            out.unless(result, keep, other, (Op.SET, result, other))
            return result
    return _update(out, NATIVE[op], left.operand, right.operand, may_overflow)


def multiple(out: Emitter, dividend: Operand, divisor: Operand) -> Reg:
    """The dividend, rounded toward zero to a multiple of the divisor. Both operands must be non-volatile."""
    return out.compute(dividend, (Op.DIVIDE, divisor), (Op.MULTIPLY, divisor))


def _remainder(out: Emitter, dividend: Operand, divisor: Operand) -> Reg:
    """With the dividend's sign, as in C. For a constant divisor it ends in an addition, which may commute."""
    if type(divisor) is int:
        negated = out.compute(dividend, (Op.DIVIDE, divisor), (Op.MULTIPLY, wrap(-divisor)))
        return out.compute(dividend, (Op.ADD, negated))
    return out.compute(dividend, (Op.SUBTRACT, multiple(out, dividend, divisor)))


def is_power_of_two(value: object) -> bool:
    return type(value) is int and value > 0 and value.bit_count() == 1


def _update(out: Emitter, op: Op, left: Operand, right: Operand, may_overflow: bool) -> Reg:
    result = out.copy(left)
    out.emit(op, result, right, may_overflow=may_overflow)
    return result


def _constant_last(left: Ranged, right: Ranged) -> tuple[Ranged, Ranged]:
    return (right, left) if type(left.operand) is int else (left, right)


def _same_sign(left: Ranged, right: Ranged) -> bool:
    return (left.low >= 0 and right.low >= 0) or (left.high <= 0 and right.high <= 0)


def _floor_divide(out: Emitter, left: Ranged, right: Ranged, may_overflow: bool) -> Reg:
    divisor = right.operand
    if _same_sign(left, right) or (right.low >= -1 and right.high <= 1):
        return _update(out, Op.DIVIDE, left.operand, divisor, may_overflow)
    if is_power_of_two(divisor):
        return out.compute(left.operand, (Op.AND, -right.low), (Op.DIVIDE, divisor))
    if right.low < 0 < right.high:
        dividend, divisor = out.non_volatile(left.operand), out.non_volatile(divisor)
        result = _update(out, Op.DIVIDE, dividend, divisor, may_overflow)
        rest = out.compute(dividend, (Op.SUBTRACT, out.compute(result, (Op.MULTIPLY, divisor))))
        out.unless(_agreement(out, rest, divisor), Relation.GREATER_EQUAL, 0, (Op.SUBTRACT, result, 1))
        return result

    # The divisor's sign is known, so only a dividend of the other sign needs care.
    sign, agrees = (1, Relation.GREATER_EQUAL) if right.low >= 0 else (-1, Relation.LESS_EQUAL)
    result = out.copy(left.operand)
    if type(divisor) is int and contains(
        ANY_INT, Bounds(left.low - max(divisor - 1, 0), left.high - min(divisor + 1, 0))
    ):
        if left.high <= 0 or left.low >= 0:
            out.emit(Op.SUBTRACT, result, divisor - sign)
        else:
            out.unless(result, agrees, 0, (Op.SUBTRACT, result, divisor - sign))
        out.emit(Op.DIVIDE, result, divisor)
        return result
    plain, done = out.label(), out.label()
    out.branch(result, agrees, 0, plain)
    out.emit(Op.ADD, result, sign)
    out.emit(Op.DIVIDE, result, divisor)
    if out.style.is_structured:
        out.emit(Op.SUBTRACT, result, 1)
        out.jump(done)
    else:
        out.count_down(result, done)  # The quotient is negative, so this always jumps.
    out.place(plain)
    out.emit(Op.DIVIDE, result, divisor, may_overflow=may_overflow)
    out.place(done)
    return result


def _agreement(out: Emitter, rest: Reg, divisor: Operand) -> Reg:
    """Negative if a remainder and its divisor have opposite signs. A remainder is never -32768."""
    sign = out.apply(Op.SIGN, divisor)
    out.emit(Op.MULTIPLY, sign, rest)
    return sign


def _modulo(out: Emitter, left: Ranged, right: Ranged) -> Reg:
    divisor = out.non_volatile(right.operand)
    if is_power_of_two(divisor):
        return out.compute(left.operand, (Op.AND, right.low - 1))
    if type(divisor) is int and divisor > 0 and -divisor <= left.low and left.high < 2 * divisor:
        # It wraps at most once, as an index into a ring does, so no division is needed.
        result = out.copy(left.operand)
        if left.high >= divisor:
            back = (Op.SET, result, 0) if left.high == divisor else (Op.SUBTRACT, result, divisor)
            out.unless(result, Relation.LESS, divisor, back)
        if left.low < 0:
            out.unless(result, Relation.GREATER_EQUAL, 0, (Op.ADD, result, divisor))
        return result
    result = _remainder(out, out.non_volatile(left.operand), divisor)
    if not _same_sign(left, right):
        tested = _agreement(out, result, divisor) if right.low < 0 < right.high else result
        agrees = Relation.LESS_EQUAL if right.high <= 0 else Relation.GREATER_EQUAL
        out.unless(tested, agrees, 0, (Op.ADD, result, divisor))
    return result


def _xor(out: Emitter, left: Ranged, right: Ranged) -> Reg:
    mask = right.operand
    if type(mask) is int and (
        mask == -1 or (is_power_of_two(mask + 1) and left.low >= 0 and left.high <= mask)
    ):
        return out.compute(mask, (Op.SUBTRACT, left.operand))
    if min(left.low, right.low) >= 0 and max(left.high, right.high) <= 1:
        return out.apply(Op.ABS, out.compute(left.operand, (Op.SUBTRACT, mask)))
    first, second = out.non_volatile(left.operand), out.non_volatile(right.operand)
    common = out.compute(first, (Op.AND, second))
    return out.compute(out.compute(first, (Op.OR, second)), (Op.SUBTRACT, common))


def _shift_left(out: Emitter, left: Ranged, right: Ranged, may_overflow: bool) -> Reg:
    if type(right.operand) is not int or right.low < 0:
        return _shift_in_a_loop(out, left, right, [(Op.MULTIPLY, 2)], may_overflow)
    result = out.copy(left.operand)
    count = min(right.low, WORD_BITS)
    for step in (min(count, LONGEST_STEP), count - LONGEST_STEP):
        if step > 0:
            out.emit(Op.MULTIPLY, result, 1 << step, may_overflow=may_overflow)
    return result


def _shift_right(out: Emitter, left: Ranged, right: Ranged) -> Reg:
    count = right.low if type(right.operand) is int and right.low >= 0 else None
    if count is not None and count > LONGEST_STEP:
        return out.apply(Op.SIGN, out.compute(left.operand, (Op.AND, INT_MIN)))
    divisor = 2 if count is None else 1 << count
    steps = [(Op.AND, -divisor)] * (left.low < 0) + [(Op.DIVIDE, divisor)]
    if count is None:
        return _shift_in_a_loop(out, left, right, steps, may_overflow=False)
    return out.compute(left.operand, *steps)


def _shift_in_a_loop(
    out: Emitter, left: Ranged, right: Ranged, steps: list[tuple[Op, int]], may_overflow: bool
) -> Reg:
    result, count = out.copy(left.operand), out.copy(right.operand)
    if right.high > 2 * WORD_BITS:  # Nothing changes after 16 rounds, and each takes 10 ms.
        out.unless(count, Relation.LESS_EQUAL, WORD_BITS, (Op.SET, count, WORD_BITS))
    test, done = out.label(), out.label()
    if out.style.is_structured:
        rounds = out.copy(count)
        out.place(test)
        out.count_down(rounds, done)
    else:  # Counted from -32768, so that one instruction jumps back until it wraps.
        rounds = out.compute(count, (Op.ADD, INT_MIN))
        out.jump(test)
    top = out.place()
    if may_overflow and out.style.is_checked:
        checks.require(
            out, Ranged(result, *ANY_INT._replace(low=0 if left.low >= 0 else INT_MIN)), CAN_DOUBLE
        )
    for op, operand in steps:
        out.emit(op, result, operand, may_overflow=may_overflow)
    if out.style.is_structured:
        out.jump(test)
    else:
        out.place(test)
        out.count_down(rounds, top)
    out.place(done)
    return result
