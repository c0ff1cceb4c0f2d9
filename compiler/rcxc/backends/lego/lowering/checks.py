"""The tests that stop a program at a fault. The brick has no overflow flag, so they reason from ranges.

A passing test costs one bytecode. Under `--unchecked` there are none, and only the simulator looks.
"""

from rcxc.artifact import Limit
from rcxc.backends.lego.instructions import Operand, Reg
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged
from rcxc.formats.opcodes import Op
from rcxc.ir.bounds import binary_bounds, contains, meet
from rcxc.ir.nodes import INT_MAX, INT_MIN, BinaryOp, Bounds, Fault, Relation

WORD_VALUES = INT_MAX - INT_MIN + 1


def require(out: Emitter, value: Ranged, limit: Limit) -> Ranged:
    """Stop unless a value is within a limit. Gives the value to use from here on."""
    fault = limit.fault
    assert fault is not None
    if contains(limit.allowed, value.bounds):
        return value
    if type(value.operand) is int:
        out.fail(out.span.line, fault, limit.detail.format(value.operand))
        return value
    operand, (low, high) = out.non_volatile(value.operand), limit.allowed
    if not out.style.is_checked:
        out.emit(Op.SIGN, out.reg(), operand).limit = limit  # Only so that the simulator sees the value.
    else:
        if value.high > high:
            out.branch(operand, Relation.GREATER, high, out.stop(fault)).limit = limit
        if value.low < low:
            out.branch(operand, Relation.LESS, low, out.stop(fault)).limit = limit
    return Ranged(operand, *(meet(value.bounds, limit.allowed) or value.bounds))


def index(out: Emitter, value: Ranged, length: int) -> Ranged:
    if not out.style.is_checked:
        return value  # The access itself is marked.
    detail = f"the index is {{}}, and the length is {length}"
    return require(out, value, Limit(Bounds(-length, length - 1), Fault.BAD_INDEX, detail))


def shift_count(out: Emitter, count: Ranged) -> Ranged:
    return require(out, count, Limit(Bounds(0, INT_MAX), Fault.NEGATIVE_SHIFT, "the count is {}"))


def divisor(out: Emitter, value: Ranged) -> Ranged:
    if not out.style.is_checked or not value.low <= 0 <= value.high:
        return value
    operand = out.non_volatile(value.operand)
    out.branch(operand, Relation.EQUAL, 0, out.stop(Fault.ZERO_DIVISOR))
    if value.low == value.high:
        return value
    return Ranged(operand, value.low + (value.low == 0), value.high - (value.high == 0))


def operation(out: Emitter, op: BinaryOp, native: Op, left: Ranged, right: Ranged) -> Reg:
    """`+`, `-` or `*` of two values, and a test of the result."""
    exact = binary_bounds(op, left.bounds, right.bounds)
    is_narrow = exact.high - exact.low < WORD_VALUES
    if not is_narrow:
        left, right = (side._replace(operand=out.non_volatile(side.operand)) for side in (left, right))
    result = out.copy(left.operand)
    out.emit(native, result, right.operand, may_overflow=True)
    if is_narrow:  # A result that has wrapped is one that no right result equals.
        relation, end = (Relation.LESS, exact.low) if exact.high > INT_MAX else (Relation.GREATER, exact.high)
        out.branch(result, relation, end, out.stop(Fault.OVERFLOW))
    elif op is BinaryOp.MULTIPLY:
        _after_product(out, result, left, right)
    else:
        is_swapped = op is BinaryOp.ADD and right.low < 0 < right.high and not left.low < 0 < left.high
        start, change = (right, left) if is_swapped else (left, right)
        _after_sum(out, result, start.operand, change, rises=op is BinaryOp.ADD)
    return result


def quotient(out: Emitter, left: Ranged, right: Ranged) -> tuple[Ranged, Ranged]:
    """Only -32768 // -1 overflows."""
    left, right = (side._replace(operand=out.non_volatile(side.operand)) for side in (left, right))
    fine = out.label()
    out.branch(right.operand, Relation.NOT_EQUAL, -1, fine)
    require(out, left, Limit(Bounds(-INT_MAX, INT_MAX), Fault.OVERFLOW, "{} // -1"))
    out.place(fine)
    return left, right


def _after_sum(out: Emitter, result: Reg, start: Operand, change: Ranged, rises: bool) -> None:
    """A sum has wrapped if it moved the wrong way. With `rises`, a positive change should raise it."""
    along, against = (Relation.GREATER_EQUAL, Relation.LESS_EQUAL)[:: 1 if rises else -1]
    stop, fine = out.stop(Fault.OVERFLOW), out.label()
    if change.low > 0 or change.high < 0:
        out.branch(result, against if change.low > 0 else along, start, stop)
    elif change.low == 0 or change.high == 0:
        out.branch(result, along if change.low == 0 else against, start, fine)
        out.jump(stop)
    else:
        negative = out.label()
        out.branch(change.operand, Relation.LESS, 0, negative)
        out.branch(result, along, start, fine)
        out.jump(stop)
        out.place(negative)
        out.branch(result, along, start, stop)
    out.place(fine)


def _after_product(out: Emitter, result: Reg, left: Ranged, right: Ranged) -> None:
    """Dividing by one factor must give the other back. That also happens for -1 * -32768, which is wrong."""

    def extra_tests(factors: tuple[Ranged, Ranged]) -> tuple[bool, bool]:
        by, other = factors
        return by.low <= -1 <= by.high and other.low == INT_MIN, by.low <= 0 <= by.high

    by, other = min((left, right), (right, left), key=extra_tests)
    may_be_least, may_be_zero = extra_tests((by, other))
    stop, fine = out.stop(Fault.OVERFLOW), out.label()
    if may_be_zero:
        out.branch(by.operand, Relation.EQUAL, 0, fine)
    out.branch(out.compute(result, (Op.DIVIDE, by.operand)), Relation.NOT_EQUAL, other.operand, stop)
    if may_be_least:
        out.branch(other.operand, Relation.NOT_EQUAL, INT_MIN, fine)
        out.branch(by.operand, Relation.EQUAL, -1, stop)
    out.place(fine)
