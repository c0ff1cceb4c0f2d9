"""Chooses the width and the method for each operator, from the ranges of its operands."""

from collections.abc import Callable

from rcxc.backends.h8 import pairs, words
from rcxc.backends.h8.comparisons import compare
from rcxc.backends.h8.emitter import Emitter
from rcxc.backends.h8.steps import Probed, Word, Words
from rcxc.backends.h8.words import is_byte, is_word
from rcxc.formats.h8.nodes import Symbol
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import FALSE, bounds, contains, join
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Bounds, Fault, Relation, Type

Evaluate = Callable[[ir.Expr, int], Words]  # Gives the low word, or both.
_DIVISIONS = (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO)


def width_of(*expressions: ir.Expr) -> int:
    """The words that hold all of these in one form, signed or not."""
    values = join(bounds(expressions[0]), bounds(expressions[-1]))
    return 1 if is_word(values) else 2


def probed(value: Words, expr: ir.Expr) -> Probed:
    return Probed(value, len(value) == 2 or bounds(expr).low < 0)


class Arithmetic:
    """Its results may have either width. One word is the low one, and is whole if the range says so."""

    def __init__(self, out: Emitter, evaluate: Evaluate) -> None:
        self._out, self._evaluate = out, evaluate

    def binary(self, expr: ir.Binary, count: int) -> Words:
        op, left, right = expr.op, expr.left, expr.right
        if (
            op in _DIVISIONS
            and isinstance(right, ir.Const)
            and right.value > 0
            and right.value.bit_count() == 1
        ):
            if op is BinaryOp.MODULO:
                return self._logic(BinaryOp.AND, left, ir.Const(right.value - 1), count)
            return self._shift_right_by(left, right.value.bit_length() - 1)
        if Fault.OVERFLOW in checks_of(expr):
            count = 2
        match op:
            case BinaryOp.ADD | BinaryOp.SUBTRACT:
                return self._sum(expr, count)
            case BinaryOp.MULTIPLY:
                return self._product(expr, count)
            case BinaryOp.FLOOR_DIVIDE | BinaryOp.MODULO:
                return self._division(expr)
            case BinaryOp.SHIFT_LEFT | BinaryOp.SHIFT_RIGHT:
                return self._shift(expr, count)
            case BinaryOp.MIN | BinaryOp.MAX:
                return self._extreme(expr)
        return self._logic(op, left, right, count)

    def unary(self, expr: ir.Unary, count: int) -> Words:
        out, operand = self._out, expr.operand
        if expr.op is ir.UnaryOp.INVERT:
            return self._logic(BinaryOp.XOR, operand, ir.Const(-1), count)
        is_absolute = expr.op is ir.UnaryOp.ABS
        count = 2 if checks_of(expr) else width_of(operand) if is_absolute else count
        result = tuple(map(out.copy, self._evaluate(operand, count)))
        done, zero = out.new_label(), (0,) * count
        if is_absolute:
            compare(out, Relation.GREATER_EQUAL, result, zero, bounds(operand), FALSE, done)
        if count == 1:
            negated: Words = (words.subtract(out, 0, result[0]),)
        else:
            negated = pairs.subtract(out, zero, result, self._overflow(expr, "-", zero, result))
        for word, register in zip(negated, result, strict=True):
            out.move(word, register)
        out.place(done)
        return result

    def _overflow(self, expr: ir.Arithmetic, operator: str, *operands: Words) -> Symbol | None:
        if Fault.OVERFLOW not in checks_of(expr):
            return None
        return self._out.check(Fault.OVERFLOW, expr.span, operator, *map(Probed, operands))

    def _operands(self, expr: ir.Binary, count: int) -> tuple[Words, Words]:
        return self._evaluate(expr.left, count), self._evaluate(expr.right, count)

    def _sum(self, expr: ir.Binary, count: int) -> Words:
        left, right = self._operands(expr, count)
        is_sum = expr.op is BinaryOp.ADD
        if count == 2:
            overflow = self._overflow(expr, expr.op.value, left, right)
            return (pairs.add if is_sum else pairs.subtract)(self._out, left, right, overflow)
        stays_in_byte = (
            is_byte(bounds(expr)) and is_byte(bounds(expr.left)) and isinstance(expr.right, ir.Const)
        )
        return ((words.add if is_sum else words.subtract)(self._out, left[0], right[0], stays_in_byte),)

    def _logic(self, op: BinaryOp, first: ir.Expr, second: ir.Expr, count: int) -> Words:
        left, right = self._evaluate(first, count), self._evaluate(second, count)
        if isinstance(first, ir.Const):
            left, right, first, second = right, left, second, first
        keeps_high_byte = count == 1 and is_byte(bounds(first if op is BinaryOp.AND else second))
        return tuple(
            words.logic(self._out, op, a, b, keeps_high_byte) for a, b in zip(left, right, strict=True)
        )

    def _product(self, expr: ir.Binary, count: int) -> Words:
        out, ranges = self._out, (bounds(expr.left), bounds(expr.right))
        is_checked = Fault.OVERFLOW in checks_of(expr)
        if count == 1:
            (left_word,), (right_word,) = self._operands(expr, 1)
            return (words.multiply(out, left_word, right_word, *ranges),)
        for factor, other in ((expr.right, expr.left), (expr.left, expr.right)):
            if isinstance(factor, ir.Const) and pairs.has_short_chain(factor.value, is_checked):
                value = self._evaluate(other, 2)
                overflow = self._overflow(expr, "*", value, pairs.constant(factor.value))
                return pairs.multiply_by_chain(out, value, factor.value, overflow)
        if width_of(expr.left, expr.right) == 1 and not is_checked:
            left, right = self._operands(expr, 1)
            is_signed = join(*ranges).low < 0
            return out.routine(
                "rt_multiply_wide" if is_signed else "rt_multiply_wide_unsigned", left + right, 2
            )
        left, right = self._operands(expr, 2)
        overflow = self._overflow(expr, "*", left, right)
        return out.routine(
            "rt_multiply32_checked" if overflow else "rt_multiply32", left + right, 2, overflow
        )

    def _division(self, expr: ir.Binary) -> Words:
        out, of_left, of_right = self._out, bounds(expr.left), bounds(expr.right)
        is_modulo = expr.op is BinaryOp.MODULO
        count = width_of(expr.left, expr.right) if is_word(bounds(expr)) else 2
        left, right = self._operands(expr, count)
        if Fault.ZERO_DIVISOR in checks_of(expr):
            divisor = right[-width_of(expr.right) :]
            if zero := out.check(Fault.ZERO_DIVISOR, expr.span, "divisor", Probed(divisor)):
                compare(out, Relation.EQUAL, divisor, (0,) * len(divisor), of_right, FALSE, zero)
        if count == 1:
            return (words.divide(out, left[0], right[0], of_left, of_right, is_modulo),)
        if of_left.low >= 0 and contains(Type.UINT16.bounds, of_right):
            results = out.routine("rt_divide_by_word", (*left, right[1]), 4)
            return (0, results[3]) if is_modulo else results[:2]
        results = out.routine("rt_divide32", left + right, 4, self._overflow(expr, "//", left, right))
        return results[2:] if is_modulo else results[:2]

    def _shift(self, expr: ir.Binary, count: int) -> Words:
        out, is_left = self._out, expr.op is BinaryOp.SHIFT_LEFT
        if isinstance(expr.right, ir.Const) and (places := expr.right.value) >= 0:
            if not is_left:
                return self._shift_right_by(expr.left, places)
            value = self._evaluate(expr.left, count)
            if count == 1:
                return (words.shift_left(out, value[0], places),)
            return pairs.shift_left(
                out, value, places, self._overflow(expr, "<<", value, pairs.constant(places))
            )
        if not is_left:
            count = 1 if contains(Type.INT16.bounds, bounds(expr.left)) else 2
        value, distance = self._evaluate(expr.left, count), self._distance(expr)
        overflow = self._overflow(expr, "<<", value, (0, distance))
        name = f"rt_shift_{'left' if is_left else 'right'}{16 * count}"
        return out.routine(name, (*value, distance), count, overflow)

    def _distance(self, shift: ir.Binary) -> Word:
        out, values, count = self._out, bounds(shift.right), width_of(shift.right)
        distance = self._evaluate(shift.right, count)
        if Fault.NEGATIVE_SHIFT in checks_of(shift) and (
            negative := out.check(Fault.NEGATIVE_SHIFT, shift.span, "count", probed(distance, shift.right))
        ):
            compare(out, Relation.LESS, distance, (0,) * count, values, FALSE, negative)
        if count == 1:
            return distance[0]
        result, done = out.copy(distance[1]), out.new_label()
        compare(out, Relation.EQUAL, distance[:1], (0,), Type.INT16.bounds, FALSE, done)
        out.move(Type.INT32.bits, result)
        out.place(done)
        return result

    def _shift_right_by(self, operand: ir.Expr, places: int) -> Words:
        value = self._evaluate(operand, width_of(operand))
        if len(value) == 2:
            return pairs.shift_right(self._out, value, places, bounds(operand))
        return (words.shift_right(self._out, value[0], places, bounds(operand)),)

    def _extreme(self, expr: ir.Binary) -> Words:
        out = self._out
        left, right = self._operands(expr, width_of(expr.left, expr.right))
        ranges: tuple[Bounds, Bounds] = bounds(expr.left), bounds(expr.right)
        if isinstance(expr.left, ir.Const):
            left, right, ranges = right, left, (ranges[1], ranges[0])
        result, done = tuple(map(out.copy, left)), out.new_label()
        keeps = Relation.LESS_EQUAL if expr.op is BinaryOp.MIN else Relation.GREATER_EQUAL
        if len(right) == 1 and right[0] != 0 and not is_byte(join(*ranges)):
            right = (out.register(right[0]),)  # It serves both the test and the move.
        compare(out, keeps, result, right, *ranges, done)
        for word, register in zip(right, result, strict=True):
            out.move(word, register)
        out.place(done)
        return result
