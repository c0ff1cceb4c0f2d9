"""Cheaper ways to get at bits, where ^ takes five instructions and a shift is a division."""

from rcxc.backends.lego.lowering.arithmetic import LONGEST_STEP, is_power_of_two
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import fits
from rcxc.ir.bounds import bounds, may_overflow
from rcxc.ir.nodes import BinaryOp, Relation


def shorten_mask(expr: ir.Expr) -> ir.Expr:
    """The lowest bit of `a ^ b` is that of `a + b`, and masking first spares a shift its rounding."""
    match expr:
        case ir.Binary(BinaryOp.AND, ir.Binary(op=BinaryOp.XOR) as mixed, ir.Const(1)):
            return ir.Binary(BinaryOp.AND, _with_same_parity(mixed), expr.right, expr.span)
    if (field := _field(expr)) and bounds(field[0].left).low < 0:
        return ir.Binary(BinaryOp.SHIFT_RIGHT, field[0], ir.Const(field[1]), field[0].span)
    return expr


def shorten_test(test: ir.Compare) -> ir.Compare:
    """A field is compared where it is, and a value's top bits need no mask."""
    if not isinstance(test.right, ir.Const) or test.relation not in (Relation.EQUAL, Relation.NOT_EQUAL):
        return test
    value, wanted = test.left, test.right.value
    if (field := _field(value)) and fits(wanted << field[1]):
        value, wanted = field[0], wanted << field[1]
    match value:
        case ir.Binary(BinaryOp.AND, whole, ir.Const(mask)) if mask > 0 and wanted in (0, mask):
            lowest, (low, high) = mask & -mask, bounds(whole)
            if is_power_of_two(mask + lowest) and low >= 0 and high < mask + lowest:
                is_below = (test.relation is Relation.EQUAL) == (wanted == 0)
                relation = Relation.LESS if is_below else Relation.GREATER_EQUAL
                return ir.Compare(relation, whole, ir.Const(wanted or lowest))
    return ir.Compare(test.relation, value, ir.Const(wanted))


def _field(expr: ir.Expr) -> tuple[ir.Binary, int] | None:
    """A field of bits as it is within its word, and its place there."""
    match expr:
        case ir.Binary(BinaryOp.AND, ir.Binary(BinaryOp.SHIFT_RIGHT, word, ir.Const(place)), ir.Const(mask)):
            if 0 <= place <= LONGEST_STEP and mask > 0 and fits(mask << place):
                return ir.Binary(BinaryOp.AND, word, ir.Const(mask << place), expr.span), place
        case ir.Binary(
            BinaryOp.SHIFT_RIGHT, ir.Binary(BinaryOp.AND, _, ir.Const(mask)) as bits, ir.Const(place)
        ):
            if 0 <= place <= LONGEST_STEP and mask % (1 << place) == 0:
                return bits, place
    return None


def _with_same_parity(expr: ir.Expr) -> ir.Expr:
    if isinstance(expr, ir.Binary) and expr.op is BinaryOp.XOR:
        left, right = _with_same_parity(expr.left), _with_same_parity(expr.right)
        for op in (BinaryOp.ADD, BinaryOp.SUBTRACT):
            if not may_overflow(result := ir.Binary(op, left, right, expr.span)):
                return result
    return expr
