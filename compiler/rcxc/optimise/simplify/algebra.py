"""Constant folding and algebraic simplification. No rule adds an operation that could overflow."""

from rcxc.diagnostics import Span
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import fits
from rcxc.ir.bounds import WORD_BITS, bounds, can_drop, contains, is_valid_index, length
from rcxc.ir.nodes import BinaryOp, Bounds, UnaryOp
from rcxc.ir.rewrite import map_operands
from rcxc.optimise.simplify.comparisons import ZERO, may_fuse, same_value
from rcxc.optimise.simplify.conditions import (
    as_condition,
    is_constant_choice,
    negation,
    simplify_logical,
    simplify_select,
    simplify_test,
)

_ASSOCIATIVE = {BinaryOp.MULTIPLY, BinaryOp.AND, BinaryOp.OR, BinaryOp.XOR, BinaryOp.MIN, BinaryOp.MAX}
_COMMUTATIVE = {BinaryOp.ADD, *_ASSOCIATIVE}
_ODD = {BinaryOp.MULTIPLY, BinaryOp.FLOOR_DIVIDE}  # A minus sign can move from one operand to the other.
_NEUTRAL = {
    BinaryOp.MULTIPLY: 1,
    BinaryOp.FLOOR_DIVIDE: 1,
    BinaryOp.AND: -1,
    BinaryOp.OR: 0,
    BinaryOp.XOR: 0,
    BinaryOp.SHIFT_LEFT: 0,
    BinaryOp.SHIFT_RIGHT: 0,
}


def simplify(expr: ir.Expr) -> ir.Expr:
    """Simplify one node, whose operands are already simple."""
    match expr:
        case ir.Const():
            return expr
        case ir.Compare():
            return simplify_test(expr)
        case ir.Logical():
            return simplify_logical(expr)
        case ir.Select():
            return simplify_select(expr)
        case ir.Binary():
            expr = _binary(expr)
        case ir.Unary():
            expr = _unary(expr)
        case ir.Element():
            expr = _element(expr)
    if isinstance(expr, ir.Const):
        return expr
    low, high = bounds(expr)
    return ir.Const(low) if low == high and can_drop(expr) else expr


def substitute(expr: ir.Expr, var: ir.Var, value: ir.Expr) -> ir.Expr:
    """Put a value in the place of a variable, and simplify what that touches."""
    if isinstance(expr, ir.Load):
        return value if expr.var is var else expr
    changed = map_operands(expr, lambda operand: substitute(operand, var, value))
    return expr if changed is expr else simplify(changed)


def plain_index(sequence: ir.Array | ir.LookupTable, index: ir.Expr) -> ir.Expr:
    """The index, with a negative constant counted from the front."""
    if isinstance(index, ir.Const) and -length(sequence) <= index.value < 0:
        return ir.Const(index.value + length(sequence))
    return index


def _element(expr: ir.Element) -> ir.Expr:
    sequence, index = expr.sequence, plain_index(expr.sequence, expr.index)
    if isinstance(sequence, ir.LookupTable) and is_valid_index(sequence, index):
        if isinstance(index, ir.Const):
            return ir.Const(sequence.values[index.value])
        if (line := _as_linear_function(sequence, index, expr.span)) is not None:
            return line
    return expr if index is expr.index else ir.Element(sequence, index, expr.span, expr.bounds)


def _as_linear_function(table: ir.LookupTable, index: ir.Expr, span: Span) -> ir.Expr | None:
    """Evenly spaced values need no table."""
    low, high = bounds(index)
    if low < 0 or low == high:
        return None
    values = table.values
    slope = values[low + 1] - values[low]
    start = values[low] - slope * low
    if not (fits(slope) and fits(start) and fits(slope * high)):
        return None
    if any(values[place] != start + slope * place for place in range(low, high + 1)):
        return None
    return _make(BinaryOp.ADD, _make(BinaryOp.MULTIPLY, index, ir.Const(slope), span), ir.Const(start), span)


def _unary(expr: ir.Unary) -> ir.Expr:
    op, operand = expr.op, expr.operand
    if isinstance(operand, ir.Const):
        value = arithmetic.unary(op, operand.value)
        return ir.Const(value) if isinstance(value, int) else expr
    if op is UnaryOp.NOT:
        return negation(as_condition(operand))
    if op is UnaryOp.ABS:
        low, high = bounds(operand)
        if low >= 0:
            return operand
        if high <= 0:
            return _unary(ir.Unary(UnaryOp.NEGATE, operand, expr.span))
        if isinstance(operand, ir.Unary) and operand.op is UnaryOp.NEGATE:
            return ir.Unary(op, operand.operand, expr.span)
    elif isinstance(operand, ir.Unary) and operand.op is op:
        return operand.operand
    elif op is UnaryOp.NEGATE:
        sign, base, offset = _linear(operand)
        if base is not operand and fits(-offset):
            return _from_linear(-sign, base, -offset, expr.span)
        if isinstance(operand, ir.Binary) and operand.op is BinaryOp.MULTIPLY and may_fuse(operand):
            factor = operand.right
            if isinstance(factor, ir.Const) and fits(-factor.value):
                return _make(operand.op, operand.left, ir.Const(-factor.value), expr.span)
    return expr


def _make(op: BinaryOp, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    return simplify(ir.Binary(op, left, right, span))


def _binary(expr: ir.Binary) -> ir.Expr:
    op, left, right = expr.op, expr.left, expr.right
    if isinstance(left, ir.Const):
        if isinstance(right, ir.Const):
            value = arithmetic.binary(op, left.value, right.value)
            return ir.Const(value) if isinstance(value, int) else expr
        if op in _COMMUTATIVE:
            return _binary(ir.Binary(op, right, left, expr.span))
    if op is BinaryOp.ADD or op is BinaryOp.SUBTRACT:
        return _sum(expr)
    if op is BinaryOp.MIN or op is BinaryOp.MAX:
        for lower, higher in ((left, right), (right, left)):
            if bounds(lower).high <= bounds(higher).low:
                kept, dropped = (lower, higher) if op is BinaryOp.MIN else (higher, lower)
                if can_drop(dropped):
                    return kept
    if op is BinaryOp.MODULO and contains(Bounds(0, bounds(right).low - 1), bounds(left)) and can_drop(right):
        return left
    if isinstance(right, ir.Const):
        return _with_constant(expr, right.value)
    if op in _ASSOCIATIVE and op is not BinaryOp.MULTIPLY and same_value(left, right) and can_drop(left):
        return ZERO if op is BinaryOp.XOR else left
    return expr


def _with_constant(expr: ir.Binary, constant: int) -> ir.Expr:
    op, left, span = expr.op, expr.left, expr.span
    if _NEUTRAL.get(op) == constant:
        return left
    if constant == -1 and op in (BinaryOp.MULTIPLY, BinaryOp.FLOOR_DIVIDE, BinaryOp.XOR):
        return _unary(ir.Unary(UnaryOp.INVERT if op is BinaryOp.XOR else UnaryOp.NEGATE, left, span))
    if op is BinaryOp.MODULO and constant > 0 and constant.bit_count() == 1:
        return _make(BinaryOp.AND, left, ir.Const(constant - 1), span)
    if op is BinaryOp.MODULO and constant > 0:
        first, last = (end - end % constant for end in bounds(left))
        if first == last and fits(first):
            return _make(BinaryOp.SUBTRACT, left, ir.Const(first), span)
    if op is BinaryOp.SHIFT_RIGHT and constant >= WORD_BITS:
        return _make(op, left, ir.Const(WORD_BITS - 1), span)
    if op is BinaryOp.AND:
        low, high = bounds(left)
        if low >= 0 and ((1 << high.bit_length()) - 1) & ~constant == 0:
            return left
    match left:
        case ir.Binary(right=ir.Const(value=inner)) if may_fuse(left):
            combined = _combine(left.op, inner, op, constant)
            if combined is not None and fits(combined[1]):
                return _make(combined[0], left.left, ir.Const(combined[1]), span)
        case ir.Unary(op=UnaryOp.NEGATE) if op in _ODD and fits(-constant):
            return _make(op, left.operand, ir.Const(-constant), span)
    return _into_choice(expr)


def _combine(first: BinaryOp, inner: int, second: BinaryOp, outer: int) -> tuple[BinaryOp, int] | None:
    """One operation with a constant that does the work of two."""
    if first is second and first in _ASSOCIATIVE:
        return first, arithmetic.BINARY[first](inner, outer)
    if first is second and first in (BinaryOp.SHIFT_LEFT, BinaryOp.SHIFT_RIGHT) and min(inner, outer) >= 0:
        return first, inner + outer
    if second is BinaryOp.FLOOR_DIVIDE and inner and outer:
        if first is BinaryOp.FLOOR_DIVIDE and outer > 0:
            return first, inner * outer
        if first is BinaryOp.MULTIPLY and inner % outer == 0:
            return first, inner // outer
        if first is BinaryOp.MULTIPLY and outer % inner == 0:
            return second, outer // inner
    return None


def _into_choice(expr: ir.Binary) -> ir.Expr:
    """`(2 if c else 3) * 10` is `20 if c else 30`."""
    if (
        isinstance(expr.right, ir.Const)
        and isinstance(expr.left, ir.Select)
        and is_constant_choice(expr.left)
    ):
        choice = expr.left
        sides = [_make(expr.op, side, expr.right, expr.span) for side in (choice.then, choice.otherwise)]
        if all(map(is_constant_choice, sides)):
            return simplify_select(ir.Select(choice.condition, *sides))
    return expr


def _sum(expr: ir.Binary) -> ir.Expr:
    left, right = expr.left, expr.right
    direction = 1 if expr.op is BinaryOp.ADD else -1
    if isinstance(right, ir.Const):
        sign, base, offset = _linear(left)
        offset += direction * right.value
        if fits(offset) and (base is not left or (right.value <= 0 and fits(-right.value))):
            return _from_linear(sign, base, offset, expr.span)
        return _into_choice(expr)
    if isinstance(left, ir.Const):
        sign, base, offset = _linear(right)
        if (base is not right or left.value == 0) and fits(left.value - offset):
            return _from_linear(-sign, base, left.value - offset, expr.span)
    elif isinstance(right, ir.Unary) and right.op is UnaryOp.NEGATE:
        return _make(BinaryOp.SUBTRACT if direction > 0 else BinaryOp.ADD, left, right.operand, expr.span)
    elif direction < 0 and same_value(left, right) and can_drop(left):
        return ZERO
    return expr


def _linear(expr: ir.Expr) -> tuple[int, ir.Expr, int]:
    """The expression as `sign * base + offset`."""
    match expr:
        case ir.Binary(left=ir.Const(), right=ir.Const()) | ir.Unary(operand=ir.Const()):
            pass  # It was not folded, because it overflows.
        case ir.Binary(op=BinaryOp.ADD | BinaryOp.SUBTRACT) if not may_fuse(expr):
            pass
        case ir.Binary(op=BinaryOp.ADD, right=ir.Const(value=offset)):
            return 1, expr.left, offset
        case ir.Binary(op=BinaryOp.SUBTRACT, right=ir.Const(value=offset)):
            return 1, expr.left, -offset
        case ir.Binary(op=BinaryOp.SUBTRACT, left=ir.Const(value=offset)):
            return -1, expr.right, offset
        case ir.Unary(op=UnaryOp.NEGATE):
            return -1, expr.operand, 0
    return 1, expr, 0


def _from_linear(sign: int, base: ir.Expr, offset: int, span: Span) -> ir.Expr:
    if offset == 0:
        return base if sign > 0 else ir.Unary(UnaryOp.NEGATE, base, span)
    if sign < 0:
        return ir.Binary(BinaryOp.SUBTRACT, ir.Const(offset), base, span)
    if offset < 0 and fits(-offset):
        return ir.Binary(BinaryOp.SUBTRACT, base, ir.Const(-offset), span)
    return ir.Binary(BinaryOp.ADD, base, ir.Const(offset), span)
