"""One of the IR's operations on its operands' values, together with its checks."""

from rcxc.backends.lego.instructions import Operand
from rcxc.backends.lego.lowering import arithmetic, checks
from rcxc.backends.lego.lowering.chains import Chain
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged
from rcxc.backends.lego.lowering.scaling import scale
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import result_bounds
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Fault
from rcxc.ir.walk import operands


def operation(out: Emitter, expr: ir.Arithmetic, values: list[Ranged]) -> Operand:
    may_overflow = Fault.OVERFLOW in checks_of(expr)
    if not isinstance(expr, ir.Binary):
        return _apply(out, expr, values, may_overflow)
    op, (left, right) = expr.op, values
    if op in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO):
        right = checks.divisor(out, right)
    elif op in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT):
        right = checks.shift_count(out, right)
    if may_overflow and out.style.is_checked:
        if op in arithmetic.NATIVE:
            return checks.operation(out, op, arithmetic.NATIVE[op], left, right)
        if op is BinaryOp.FLOOR_DIVIDE:
            (left, right), may_overflow = checks.quotient(out, left, right), False
    return arithmetic.binary(out, op, left, right, may_overflow)


def along_chain(out: Emitter, chain: Chain, first: Ranged) -> Operand:
    value = checks.require(out, first, chain.limit)
    for link in chain.links:
        values = [
            Ranged.of(each.value) if isinstance(each, ir.Const) else value for each in operands(link.expr)
        ]
        result = _apply(out, link.expr, values, may_overflow=False)
        value = Ranged(result, *result_bounds(link.expr, *(each.bounds for each in values)))
    return value.operand


def _apply(out: Emitter, expr: ir.Arithmetic, values: list[Ranged], may_overflow: bool) -> Operand:
    match expr:
        case ir.Unary():
            return arithmetic.unary(out, expr.op, values[0], may_overflow)
        case ir.Scale():
            return scale(out, expr, values[0])
    return arithmetic.binary(out, expr.op, values[0], values[1], may_overflow)
