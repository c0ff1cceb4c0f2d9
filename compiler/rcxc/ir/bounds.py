"""Interval arithmetic: the range and the type of an expression."""

from functools import reduce

from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import BINARY, LONGEST_SHIFT
from rcxc.ir.nodes import BinaryOp, Bounds, Overflow, Relation, Type, UnaryOp
from rcxc.ir.primitives import Reading
from rcxc.ir.walk import operands, statements
from rcxc.types import narrowest

FALSE = Bounds(0, 0)
TRUE = Bounds(1, 1)
TRUTH = Bounds(0, 1)
BYTE = Type.UINT8.bounds
NOT_NEGATIVE = Bounds(0, Type.INT16.bounds.high)
UNKNOWN = Type.INT32.bounds
_NO_RESULT = Type.INT16.bounds  # Of an operation that always fails. Any range would do.

# Keyed by id, since hashing a node would walk its tree. Each entry holds its node, so the id is not reused.
_cache: dict[int, tuple[ir.Expr, Bounds]] = {}
_CACHE_SIZE = 20_000

_READINGS = {
    Reading.SENSOR_RAW: Bounds(0, 1023),
    Reading.SENSOR_BOOLEAN: TRUTH,
    Reading.SENSOR_VALUE: Type.INT16.bounds,
    Reading.BATTERY: NOT_NEGATIVE,
    Reading.TICKS: NOT_NEGATIVE,
    Reading.MESSAGE: BYTE,
    Reading.HEARD: BYTE,
    Reading.BUTTONS: Bounds(0, 3),
    Reading.REMOTE: Bounds(0, 0xFFFF),
}


def bounds(expr: ir.Expr) -> Bounds:
    """The range of an expression's value if no check stops it, from the ranges recorded on its loads."""
    if isinstance(expr, ir.Load):
        return expr.bounds or expr.var.type.bounds
    if isinstance(expr, ir.Const):
        return Bounds(expr.value, expr.value)
    if (entry := _cache.get(id(expr))) is None:
        if len(_cache) >= _CACHE_SIZE:
            _cache.clear()
        entry = _cache[id(expr)] = expr, _computed(expr)
    return entry[1]


def _computed(expr: ir.Expr) -> Bounds:
    match expr:
        case ir.Binary():
            return result_bounds(expr, bounds(expr.left), bounds(expr.right))
        case ir.Compare() | ir.Logical() | ir.FloatCompare() | ir.SignBit() | ir.Unary(op=UnaryOp.NOT):
            return TRUTH
        case ir.Unary(operand=operand) | ir.Scale(value=operand):
            return result_bounds(expr, bounds(operand))
        case ir.Element():
            return expr.bounds or expr.sequence.type.bounds
        case ir.Select():
            return join(bounds(expr.then), bounds(expr.otherwise))
        case ir.Read(reading=Reading.RANDOM):
            return Bounds(0, expr.argument)
        case ir.Read():
            return _READINGS[expr.reading]
        case ir.Elapsed():
            return Bounds(0, expr.type.bounds.high)
        case ir.ToInt():
            return expr.bounds or expr.type.bounds
    return UNKNOWN


def is_float(expr: ir.Expr) -> bool:
    match expr:
        case ir.Load(storage) | ir.Element(storage):
            return storage.type is Type.FLOAT
        case ir.Select():
            return is_float(expr.then)
    return isinstance(expr, ir.FloatConst | ir.FloatUnary | ir.FloatBinary | ir.ToFloat)


def type_of(expr: ir.Expr) -> Type:
    """FLOAT, or the narrowest type that holds every value."""
    return Type.FLOAT if is_float(expr) else narrowest(bounds(expr))


def result_types(function: ir.Function) -> tuple[Type, ...]:
    """As `type_of`, for each result. One that is never returned may have any type."""
    returns = [stmt.values for stmt in statements(function.body) if isinstance(stmt, ir.Return)]
    return (
        tuple(
            Type.FLOAT if is_float(values[0]) else narrowest(reduce(join, map(bounds, values)))
            for values in zip(*returns, strict=True)
        )
        or (Type.INT32,) * function.result_count
    )


def exact_bounds(expr: ir.Arithmetic, *operands: Bounds) -> Bounds:
    """The range of Python's result, from those of the operands. It may exceed the type."""
    match expr:
        case ir.Unary():
            return unary_bounds(expr.op, *operands)
        case ir.Scale(factor=factor, divisor=divisor):
            product = binary_bounds(BinaryOp.MULTIPLY, operands[0], Bounds(factor, factor))
            return binary_bounds(expr.op, product, Bounds(divisor, divisor))
        case ir.Binary(BinaryOp.MULTIPLY, ir.Load(var)) if not var.is_global and expr.left == expr.right:
            size = unary_bounds(UnaryOp.ABS, operands[0])  # A square. A global could change between loads.
            return binary_bounds(expr.op, size, size)
    return binary_bounds(expr.op, *operands)


def result_bounds(expr: ir.Arithmetic, *operands: Bounds) -> Bounds:
    """The range of an operation's value, from those of its operands."""
    exact = exact_bounds(expr, *operands)
    if expr.overflow is Overflow.WRAPS and not contains(expr.type.bounds, exact):
        return expr.type.bounds
    return clamp(exact, expr.type)


def may_overflow(expr: ir.Expr) -> bool:
    """Whether this operation itself, not one inside it, might leave its type, and so stop or wrap."""
    if not isinstance(expr, ir.Arithmetic) or expr.overflow is Overflow.PROVED:
        return False
    return not contains(expr.type.bounds, exact_bounds(expr, *map(bounds, operands(expr))))


def length(sequence: ir.Array | ir.LookupTable) -> int:
    return sequence.length if isinstance(sequence, ir.Array) else len(sequence.values)


def is_valid_index(sequence: ir.Array | ir.LookupTable, index: ir.Expr) -> bool:
    low, high = bounds(index)
    return -length(sequence) <= low and high < length(sequence)


def contains(outer: Bounds, inner: Bounds) -> bool:
    return outer.low <= inner.low and inner.high <= outer.high


def join(first: Bounds, second: Bounds) -> Bounds:
    if first.low <= second.low and second.high <= first.high:
        return first
    return Bounds(min(first.low, second.low), max(first.high, second.high))


def meet(first: Bounds, second: Bounds) -> Bounds | None:
    """The intersection, or None if it is empty."""
    if second.low <= first.low and first.high <= second.high:
        return first
    low, high = max(first.low, second.low), min(first.high, second.high)
    return Bounds(low, high) if low <= high else None


def clamp(exact: Bounds, int_type: Type) -> Bounds:
    """What is left of a range after a check. One that always fails leaves no value, so any range will do."""
    (low, high), (least, most) = exact, int_type.bounds
    if low >= least and high <= most:
        return exact
    return int_type.bounds if low >= most or high <= least else Bounds(max(low, least), min(high, most))


def unary_bounds(op: UnaryOp, operand: Bounds) -> Bounds:
    """The exact range, which may exceed any type."""
    low, high = operand
    match op:
        case UnaryOp.NEGATE:
            return Bounds(-high, -low)
        case UnaryOp.INVERT:
            return Bounds(~high, ~low)
        case UnaryOp.ABS:
            return Bounds(max(low, -high, 0), max(-low, high))
        case UnaryOp.NOT:
            return compare_bounds(Relation.EQUAL, operand, FALSE)


def binary_bounds(op: BinaryOp, left: Bounds, right: Bounds) -> Bounds:
    """The range of the results that are defined, which may exceed any type."""
    match op:
        case BinaryOp.ADD:
            return Bounds(left.low + right.low, left.high + right.high)
        case BinaryOp.SUBTRACT:
            return Bounds(left.low - right.high, left.high - right.low)
        case BinaryOp.MULTIPLY | BinaryOp.MIN | BinaryOp.MAX:
            return _corners(op, left, right)
        case BinaryOp.FLOOR_DIVIDE:
            divisors = [d for d in (*right, -1, 1) if d and right.low <= d <= right.high]
            return _corners(op, left, tuple(divisors))
        case BinaryOp.SHIFT_LEFT | BinaryOp.SHIFT_RIGHT:
            counts = tuple(min(max(count, 0), LONGEST_SHIFT) for count in right) if right.high >= 0 else ()
            return _corners(op, left, counts)
        case BinaryOp.MODULO:
            return _remainder(left, right)
        case BinaryOp.AND | BinaryOp.OR | BinaryOp.XOR:
            return _bitwise(op, left, right)


def compare_bounds(relation: Relation, left: Bounds, right: Bounds) -> Bounds:
    """`TRUE`, `FALSE`, or `TRUTH` if the ranges do not decide."""
    match relation:
        case Relation.LESS:
            always, never = left.high < right.low, left.low >= right.high
        case Relation.LESS_EQUAL:
            always, never = left.high <= right.low, left.low > right.high
        case Relation.GREATER:
            always, never = left.low > right.high, left.high <= right.low
        case Relation.GREATER_EQUAL:
            always, never = left.low >= right.high, left.high < right.low
        case Relation.EQUAL | Relation.NOT_EQUAL:
            always = left.low == left.high == right.low == right.high
            never = left.high < right.low or right.high < left.low
            if relation is Relation.NOT_EQUAL:
                always, never = never, always
    return TRUE if always else FALSE if never else TRUTH


def satisfying(values: Bounds, relation: Relation, other: Bounds) -> Bounds:
    """The values that stand in this relation to some value of the other range."""
    match relation:
        case Relation.EQUAL:
            allowed = other
        case Relation.NOT_EQUAL:
            if other.low != other.high:
                return values
            allowed = Bounds(values.low + (values.low == other.low), values.high - (values.high == other.low))
        case Relation.LESS | Relation.LESS_EQUAL:
            allowed = Bounds(values.low, other.high - (relation is Relation.LESS))
        case Relation.GREATER | Relation.GREATER_EQUAL:
            allowed = Bounds(other.low + (relation is Relation.GREATER), values.high)
    return meet(values, allowed) or values


def _corners(op: BinaryOp, left: Bounds, rights: tuple[int, ...]) -> Bounds:
    compute = BINARY[op]
    results = [compute(a, b) for a in left for b in rights]
    return Bounds(min(results), max(results)) if results else _NO_RESULT


def _remainder(left: Bounds, right: Bounds) -> Bounds:
    if right == FALSE:
        return _NO_RESULT
    if right.low == right.high and left.low // right.low == left.high // right.low:
        return Bounds(left.low % right.low, left.high % right.low)
    high = max(right.high - 1, 0)
    return Bounds(min(right.low + 1, 0), min(high, left.high) if left.low >= 0 else high)


def _bitwise(op: BinaryOp, left: Bounds, right: Bounds) -> Bounds:
    if left.low == left.high and right.low == right.high:
        return _corners(op, left, right)
    ones = (1 << max(max(end, ~end).bit_length() for end in (*left, *right))) - 1
    if op is BinaryOp.AND:
        masks = [side.high for side in (left, right) if side.low >= 0]
        return Bounds(0, min(masks)) if masks else Bounds(~ones, max(left.high, right.high))
    if left.low < 0 or right.low < 0:
        return Bounds(~ones, ones)
    return Bounds(max(left.low, right.low) if op is BinaryOp.OR else 0, min(ones, left.high + right.high))
