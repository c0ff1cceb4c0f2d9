"""Instruction selection for expressions and conditions."""

from collections.abc import Mapping

from rcxc.backends.h8 import pairs, words
from rcxc.backends.h8.arithmetic import Arithmetic, probed, width_of
from rcxc.backends.h8.comparisons import BRANCHES, compare
from rcxc.backends.h8.emitter import Emitter
from rcxc.backends.h8.places import Places, Sequence
from rcxc.backends.h8.runtime import calls
from rcxc.backends.h8.steps import Probed, Word, Words
from rcxc.backends.h8.storage import float_bits
from rcxc.formats.h8 import nodes as asm
from rcxc.formats.h8.nodes import Symbol
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import OPPOSITE
from rcxc.ir.bounds import FALSE, bounds, is_float, length
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Bounds, Fault, FloatOp, Relation, Type
from rcxc.ir.primitives import Reading

SIGN = 0x8000
_UNSIGNED = Type.UINT16.bounds


class Expressions:
    def __init__(self, out: Emitter, places: Places, sensor_modes: Mapping[int, int]) -> None:
        self._out, self._places, self._sensor_modes = out, places, sensor_modes
        self._arithmetic = Arithmetic(out, self.value)

    def value(self, expr: ir.Expr, count: int) -> Words:
        """The low word, or both. Its registers may only be read."""
        if isinstance(expr, ir.Const):
            return (expr.value,) if count == 1 else pairs.constant(expr.value)
        needed = 2 if is_float(expr) else min(count, width_of(expr))
        return self._places.resized(self._computed(expr, needed)[-needed:], count, bounds(expr))

    def _computed(self, expr: ir.Expr, count: int) -> Words:
        out = self._out
        match expr:
            case ir.Load():
                return self._places.load(expr.var)
            case ir.Element():
                return self._places.load_item(expr.sequence, *self.index(expr, expr.sequence), bounds(expr))
            case ir.Binary():
                return self._arithmetic.binary(expr, count)
            case ir.Unary() if expr.op is not ir.UnaryOp.NOT:
                return self._arithmetic.unary(expr, count)
            case ir.Select():
                return self._select(expr, count)
            case ir.Read(Reading.SENSOR_RAW, port):
                return (self._places.read(calls.raw_reading(port)),)
            case ir.Read(reading, argument):
                code = calls.read(reading, argument, self._sensor_modes)
                return out.call(code.items, (), 1, code.destroys)
            case ir.Elapsed(watch, in_seconds):
                address = self._places.read(asm.Immediate(self._places.address_of(watch)))
                return out.routine("rt_elapsed_seconds" if in_seconds else "rt_elapsed", (address,), 2)
            case ir.FloatConst() | ir.FloatUnary() | ir.FloatBinary() | ir.ToFloat() | ir.ToInt():
                return self._real(expr)
        result, done = out.copy(0), out.new_label()
        self.branch(expr, False, done)
        out.emit("inc", result.low)
        out.place(done)
        return (result,)

    def _select(self, expr: ir.Select, count: int) -> Words:
        out = self._out
        result, otherwise, done = (
            tuple(out.variable() for _ in range(count)),
            out.new_label(),
            out.new_label(),
        )
        self.branch(expr.condition, False, otherwise)
        for side, following in ((expr.then, otherwise), (expr.otherwise, done)):
            for word, register in zip(self.value(side, count), result, strict=True):
                out.move(word, register)
            out.emit("bra", done)
            out.place(following)
        return result

    def _real(self, expr: ir.FloatConst | ir.FloatUnary | ir.FloatBinary | ir.ToFloat | ir.ToInt) -> Words:
        out = self._out
        if isinstance(expr, ir.FloatConst):
            return pairs.constant(float_bits(expr.value))
        if isinstance(expr, ir.FloatBinary):
            return self._real_operation(expr)
        high, low = value = self.value(expr.operand, 2)
        if isinstance(expr, ir.ToFloat):
            return out.routine("rt_float_from_int", value, 2)
        if isinstance(expr, ir.ToInt):
            overflow = out.check(Fault.OVERFLOW, expr.span, "int", Probed(value)) if checks_of(expr) else None
            return out.routine("rt_float_to_int", value, 2, overflow)
        if expr.op is ir.FloatUnaryOp.NEGATE:
            return words.logic(out, BinaryOp.XOR, high, SIGN), low
        return words.logic(out, BinaryOp.AND, high, SIGN - 1), low

    def _real_operation(self, expr: ir.FloatBinary) -> Words:
        out, left, right = self._out, self.value(expr.left, 2), self.value(expr.right, 2)
        if expr.op in (FloatOp.MIN, FloatOp.MAX):
            result, done = tuple(map(out.copy, left)), out.new_label()
            keeps = Relation.LESS_EQUAL if expr.op is FloatOp.MIN else Relation.GREATER_EQUAL
            self._compare_floats(keeps, left + right, done)
            for word, register in zip(right, result, strict=True):
                out.move(word, register)
            out.place(done)
            return result
        tests, overflow = checks_of(expr), None
        if Fault.ZERO_DIVISOR in tests and (
            zero := out.check(Fault.ZERO_DIVISOR, expr.span, "float divisor", Probed(right))
        ):
            size = words.logic(out, BinaryOp.OR, words.logic(out, BinaryOp.AND, right[0], SIGN - 1), right[1])
            compare(out, Relation.EQUAL, (size,), (0,), _UNSIGNED, FALSE, zero)
        if Fault.FLOAT_OVERFLOW in tests:
            operator = f"float {expr.op.value}"
            overflow = out.check(Fault.FLOAT_OVERFLOW, expr.span, operator, Probed(left), Probed(right))
        return out.routine(f"rt_float_{expr.op.name.lower()}", left + right, 2, overflow)

    def _compare_floats(self, relation: Relation, operands: Words, target: Symbol) -> None:
        self._out.call(
            [asm.op("bsr", Symbol("rt_float_compare")), asm.op(BRANCHES[relation].signed, target)], operands
        )

    def index(self, access: ir.Element | ir.Store, sequence: Sequence) -> tuple[Word, int]:
        """A word, and a constant to add to it."""
        out, index, items = self._out, access.index, length(sequence)
        values = bounds(index)
        if not checks_of(access) and (values.low >= 0 or values.high < 0):
            offset = items if values.high < 0 else 0
            match index:
                case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT as op, rest, ir.Const(n)) if not checks_of(
                    index
                ):
                    return self.value(rest, 1)[0], offset + Type.INT16.wrap(n if op is BinaryOp.ADD else -n)
            return self.value(index, 1)[0], offset
        value, outside = self.value(index, width_of(index)), None
        if checks_of(access):
            outside = out.check(Fault.BAD_INDEX, access.span, "index", probed(value, index), Probed((items,)))
        if values.low < 0:
            value, is_positive = tuple(map(out.copy, value)), out.new_label()
            compare(out, Relation.GREATER_EQUAL, value, (0,) * len(value), values, FALSE, is_positive)
            moved = (
                (words.add(out, value[0], items),) if len(value) == 1 else pairs.add(out, value, (0, items))
            )
            for word, register in zip(moved, value, strict=True):
                out.move(word, out.register(register))
            out.place(is_positive)
        if outside:
            if len(value) == 2:
                compare(out, Relation.NOT_EQUAL, value[:1], (0,), _UNSIGNED, FALSE, outside)
            known = values if words.is_byte(values) else _UNSIGNED
            compare(out, Relation.GREATER_EQUAL, value[-1:], (items,), known, Bounds(items, items), outside)
        return value[-1], 0

    def branch(self, condition: ir.Expr, when: bool, target: Symbol) -> None:
        """Jump if the condition's truth is `when`."""
        out = self._out
        match condition:
            case ir.Const(value):
                if bool(value) == when:
                    out.emit("bra", target)
            case ir.Unary(ir.UnaryOp.NOT, operand):
                self.branch(operand, not when, target)
            case ir.Logical(is_and, left, right):
                decided = out.new_label() if is_and == when else target
                self.branch(left, not is_and, decided)
                self.branch(right, when, target)
                if decided is not target:
                    out.place(decided)
            case ir.Compare(Relation.EQUAL | Relation.NOT_EQUAL as relation, tested, ir.Const(0)):
                self.branch(tested, when == (relation is Relation.NOT_EQUAL), target)
            case ir.Compare(relation, left, right):
                self._compare(relation if when else OPPOSITE[relation], left, right, target)
            case ir.FloatCompare(relation, left, right):
                operands = self.value(left, 2) + self.value(right, 2)
                self._compare_floats(relation if when else OPPOSITE[relation], operands, target)
            case ir.SignBit(operand):
                self._test_bit(self.value(operand, 2)[0], 15, when, target)
            case ir.Binary(BinaryOp.AND, tested, ir.Const(mask)) if (
                0 < mask <= SIGN and mask.bit_count() == 1
            ):
                self._test_bit(self.value(tested, 1)[0], mask.bit_length() - 1, when, target)
            case ir.Binary(BinaryOp.MODULO, tested, ir.Const(2)):
                self._test_bit(self.value(tested, 1)[0], 0, when, target)
            case _:
                self._compare(Relation.NOT_EQUAL if when else Relation.EQUAL, condition, ir.Const(0), target)

    def _compare(self, relation: Relation, left: ir.Expr, right: ir.Expr, target: Symbol) -> None:
        count = width_of(left, right)
        first, second = self.value(left, count), self.value(right, count)
        compare(self._out, relation, first, second, bounds(left), bounds(right), target)

    def _test_bit(self, word: Word, bit: int, when: bool, target: Symbol) -> None:
        register = self._out.register(word)
        with self._out.together():
            self._out.emit("btst", bit % 8, register.high if bit >= 8 else register.low)
            self._out.emit("bne" if when else "beq", target)
