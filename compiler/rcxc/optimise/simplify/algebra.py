"""Constant folding and algebraic simplification.

No rule drops a check, or adds an operation that could overflow. An operation that replaces another has the
same exact result, and so takes over its type and its check.
"""

from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, contains, is_valid_index, length, may_overflow
from rcxc.ir.faults import can_drop
from rcxc.ir.nodes import BinaryOp, Bounds, Type, UnaryOp
from rcxc.ir.rewrite import map_operands
from rcxc.optimise.simplify.comparisons import ZERO, same_value
from rcxc.optimise.simplify.conditions import (
    as_condition,
    is_constant_choice,
    negation,
    simplify_logical,
    simplify_select,
    simplify_test,
)
from rcxc.optimise.simplify.floats import fold_float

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
        case ir.Scale():
            expr = _scale(expr)
        case _:
            expr = fold_float(expr)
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
            return (ir.FloatConst if sequence.type is Type.FLOAT else ir.Const)(sequence.values[index.value])
        if sequence.type is not Type.FLOAT and (line := _as_linear_function(sequence, expr)) is not None:
            return line
    return expr if index is expr.index else ir.Element(sequence, index, expr.span, expr.bounds)


def _as_linear_function(table: ir.LookupTable, expr: ir.Element) -> ir.Expr | None:
    """Evenly spaced values need no table."""
    low, high = bounds(expr.index)
    if low < 0 or low == high:
        return None
    values = table.values
    slope = values[low + 1] - values[low]
    start = values[low] - slope * low
    if not all(map(table.type.holds, (slope, start, slope * high))):
        return None
    if any(values[place] != start + slope * place for place in range(low, high + 1)):
        return None
    product = simplify(ir.Binary(BinaryOp.MULTIPLY, expr.index, ir.Const(slope), expr.span, table.type))
    return simplify(ir.Binary(BinaryOp.ADD, product, ir.Const(start), expr.span, table.type))


def _folded(expr: ir.Arithmetic, *operands: int) -> ir.Expr:
    """An operation that fails stays, to stop the program."""
    value = arithmetic.evaluate(expr, *operands)
    return ir.Const(value) if isinstance(value, int) else expr


def _in_place_of(old: ir.Arithmetic, op: BinaryOp, left: ir.Expr, right: ir.Expr) -> ir.Binary:
    return ir.Binary(op, left, right, old.span, old.type, old.overflow)


def _unary_in_place_of(old: ir.Arithmetic, op: UnaryOp, operand: ir.Expr) -> ir.Unary:
    return ir.Unary(op, operand, old.span, old.type, old.overflow)


def _make(old: ir.Arithmetic, op: BinaryOp, left: ir.Expr, constant: int) -> ir.Expr:
    return simplify(_in_place_of(old, op, left, ir.Const(constant)))


def _scale(expr: ir.Scale) -> ir.Expr:
    """Where the product fits, it is two ordinary operations."""
    if isinstance(expr.value, ir.Const):
        return _folded(expr, expr.value.value)
    product = ir.Binary(BinaryOp.MULTIPLY, expr.value, ir.Const(expr.factor), expr.span, expr.type)
    return expr if may_overflow(product) else _make(expr, expr.op, simplify(product), expr.divisor)


def _unary(expr: ir.Unary) -> ir.Expr:
    op, operand, fits = expr.op, expr.operand, expr.type.holds
    if isinstance(operand, ir.Const):
        return _folded(expr, operand.value)
    if op is UnaryOp.NOT:
        return negation(as_condition(operand))
    if op is UnaryOp.ABS:
        low, high = bounds(operand)
        if low >= 0:
            return operand
        if high <= 0:
            return _unary(_unary_in_place_of(expr, UnaryOp.NEGATE, operand))
    if may_overflow(operand):
        return expr
    match op, operand:
        case UnaryOp.ABS, ir.Unary(UnaryOp.NEGATE, inner):
            return _unary_in_place_of(expr, op, inner)
        case UnaryOp.NEGATE | UnaryOp.INVERT, ir.Unary(same, inner) if same is op:
            return inner
        case UnaryOp.NEGATE, ir.Binary(BinaryOp.MULTIPLY, inner, ir.Const(factor)) if fits(-factor):
            return _make(expr, BinaryOp.MULTIPLY, inner, -factor)
        case UnaryOp.NEGATE, _:
            sign, base, offset = _linear(operand)
            if base is not operand and fits(-offset):
                return _from_linear(expr, -sign, base, -offset)
    return expr


def _binary(expr: ir.Binary) -> ir.Expr:
    op, left, right = expr.op, expr.left, expr.right
    if isinstance(left, ir.Const):
        if isinstance(right, ir.Const):
            return _folded(expr, left.value, right.value)
        if op in _COMMUTATIVE:
            return _binary(_in_place_of(expr, op, right, left))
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
    op, left, fits = expr.op, expr.left, expr.type.holds
    if _NEUTRAL.get(op) == constant:
        return left
    if constant == -1 and op in (BinaryOp.MULTIPLY, BinaryOp.FLOOR_DIVIDE, BinaryOp.XOR):
        return _unary(
            _unary_in_place_of(expr, UnaryOp.INVERT if op is BinaryOp.XOR else UnaryOp.NEGATE, left)
        )
    if op is BinaryOp.MODULO and constant > 0 and constant.bit_count() == 1:
        return _make(expr, BinaryOp.AND, left, constant - 1)
    if op is BinaryOp.MODULO and constant > 0:
        first, last = (end - end % constant for end in bounds(left))
        if first == last and fits(first):
            return _make(expr, BinaryOp.SUBTRACT, left, first)
    if op is BinaryOp.SHIFT_RIGHT and constant >= expr.type.bits:
        return _make(expr, op, left, expr.type.bits - 1)
    if op is BinaryOp.AND:
        low, high = bounds(left)
        if low >= 0 and ((1 << high.bit_length()) - 1) & ~constant == 0:
            return left
    match left:
        case ir.Binary(right=ir.Const(value=inner)) if not may_overflow(left):
            combined = _combine(left.op, inner, op, constant)
            if combined is not None and fits(combined[1]):
                return _make(expr, combined[0], left.left, combined[1])
        case ir.Unary(op=UnaryOp.NEGATE) if op in _ODD and fits(-constant) and not may_overflow(left):
            return _make(expr, op, left.operand, -constant)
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
    match expr:
        case ir.Binary(op, ir.Select() as choice, ir.Const(constant)) if is_constant_choice(choice):
            sides = [_make(expr, op, side, constant) for side in (choice.then, choice.otherwise)]
            if all(map(is_constant_choice, sides)):
                return simplify_select(ir.Select(choice.condition, *sides))
    return expr


def _sum(expr: ir.Binary) -> ir.Expr:
    left, right, fits = expr.left, expr.right, expr.type.holds
    direction = 1 if expr.op is BinaryOp.ADD else -1
    if isinstance(right, ir.Const):
        sign, base, offset = _linear(left)
        offset += direction * right.value
        if fits(offset) and (base is not left or (right.value <= 0 and fits(-right.value))):
            return _from_linear(expr, sign, base, offset)
        return _into_choice(expr)
    if isinstance(left, ir.Const):
        sign, base, offset = _linear(right)
        if (base is not right or left.value == 0) and fits(left.value - offset):
            return _from_linear(expr, -sign, base, left.value - offset)
    elif isinstance(right, ir.Unary) and right.op is UnaryOp.NEGATE and not may_overflow(right):
        opposite = BinaryOp.SUBTRACT if direction > 0 else BinaryOp.ADD
        return simplify(_in_place_of(expr, opposite, left, right.operand))
    elif direction < 0 and same_value(left, right) and can_drop(left):
        return ZERO
    return expr


def _linear(expr: ir.Expr) -> tuple[int, ir.Expr, int]:
    """The expression as `sign * base + offset`. An operation that may overflow stays whole."""
    match expr:
        case ir.Binary(left=ir.Const(), right=ir.Const()) | ir.Unary(operand=ir.Const()):
            pass  # It was not folded, because it overflows.
        case _ if may_overflow(expr):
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


def _from_linear(old: ir.Arithmetic, sign: int, base: ir.Expr, offset: int) -> ir.Expr:
    if offset == 0:
        return base if sign > 0 else _unary_in_place_of(old, UnaryOp.NEGATE, base)
    if sign < 0:
        return _in_place_of(old, BinaryOp.SUBTRACT, ir.Const(offset), base)
    if offset < 0 and old.type.holds(-offset):
        return _in_place_of(old, BinaryOp.SUBTRACT, base, ir.Const(-offset))
    return _in_place_of(old, BinaryOp.ADD, base, ir.Const(offset))
