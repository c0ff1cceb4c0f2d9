"""Which checks an operation still needs, given the ranges that have been proved."""

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import FALSE, bounds, contains, is_valid_index, may_overflow
from rcxc.ir.nodes import BinaryOp, Fault, FloatOp, Overflow
from rcxc.ir.primitives import Reading
from rcxc.ir.walk import operands

_POLL_FOR_PACKET = ir.Read(Reading.HEARD, 0)


def checks_of(node: ir.Expr | ir.Stmt) -> tuple[Fault, ...]:
    """The faults that this node itself, not one inside it, may meet, in the order of testing."""
    match node:
        case ir.Const() | ir.Load():
            return ()
        case ir.Binary():
            return _of_operand(node) + _of_result(node)
        case ir.Unary() | ir.Scale():
            return _of_result(node)
        case ir.Element(sequence, index) | ir.Store(sequence, index):
            return () if is_valid_index(sequence, index) else (Fault.BAD_INDEX,)
        case ir.FloatBinary():
            return _of_float(node)
        case ir.ToInt():
            return () if node.bounds else (Fault.OVERFLOW,)
    return ()


def describe(fault: Fault, int_type: ir.Type) -> str:
    """What the user is told."""
    low, high = int_type.bounds
    return f"the result does not fit {low}..{high}" if fault is Fault.OVERFLOW else fault.value


def can_drop(expr: ir.Expr) -> bool:
    """Whether an expression may go unevaluated. A check may not, since the ranges after it rely on it."""
    if isinstance(expr, ir.Read):
        return expr != _POLL_FOR_PACKET
    return not checks_of(expr) and all(map(can_drop, operands(expr)))


def _of_operand(expr: ir.Binary) -> tuple[Fault, ...]:
    if expr.op is BinaryOp.FLOOR_DIVIDE or expr.op is BinaryOp.MODULO:
        return (Fault.ZERO_DIVISOR,) if contains(bounds(expr.right), FALSE) else ()
    if expr.op is BinaryOp.SHIFT_LEFT or expr.op is BinaryOp.SHIFT_RIGHT:
        return (Fault.NEGATIVE_SHIFT,) if bounds(expr.right).low < 0 else ()
    return ()


def _of_result(expr: ir.Arithmetic) -> tuple[Fault, ...]:
    return (Fault.OVERFLOW,) if expr.overflow is Overflow.CHECKED and may_overflow(expr) else ()


def _of_float(expr: ir.FloatBinary) -> tuple[Fault, ...]:
    if expr.op is FloatOp.MIN or expr.op is FloatOp.MAX:
        return ()
    of_result = (Fault.FLOAT_OVERFLOW,) if expr.is_checked else ()
    size = abs(expr.right.value) if isinstance(expr.right, ir.FloatConst) else 0
    return (Fault.ZERO_DIVISOR, *of_result) if expr.op is FloatOp.DIVIDE and not size else of_result
