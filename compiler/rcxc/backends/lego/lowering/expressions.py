"""Expressions, as operands and as jumps."""

from collections.abc import Callable

from rcxc.backends.lego.analysis.program_facts import watch_test
from rcxc.backends.lego.instructions import STRICT, Input, Instr, Item, Operand, Reg, is_non_volatile
from rcxc.backends.lego.lowering import arithmetic, checks, sequences
from rcxc.backends.lego.lowering.chains import chain_ending_in
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged
from rcxc.backends.lego.lowering.operations import along_chain, operation
from rcxc.backends.lego.lowering.stopwatches import Stopwatches
from rcxc.backends.lego.lowering.storage import Storage
from rcxc.diagnostics import error_at
from rcxc.formats.opcodes import Op, Source
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import OPPOSITE
from rcxc.ir.bounds import TRUTH, bounds, contains, length
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Relation, UnaryOp
from rcxc.ir.primitives import Reading
from rcxc.ir.walk import operands, subexpressions
from rcxc.optimise.simplify.comparisons import ONE, ZERO
from rcxc.optimise.simplify.conditions import is_constant_choice

SOURCES = {
    Reading.SENSOR_RAW: Source.SENSOR_RAW,
    Reading.SENSOR_BOOLEAN: Source.SENSOR_BOOLEAN,
    Reading.SENSOR_VALUE: Source.SENSOR_VALUE,
    Reading.BATTERY: Source.BATTERY,
    Reading.RANDOM: Source.RANDOM,
    Reading.MESSAGE: Source.MESSAGE,
}
NEUTRAL = {Op.ADD: ZERO, Op.SUBTRACT: ZERO, Op.OR: ZERO, Op.MULTIPLY: ONE, Op.AND: ir.Const(-1)}


class Expressions:
    """An operand is read by the instruction that uses it, so use each one immediately, and only once."""

    def __init__(self, out: Emitter, storage: Storage, watches: Stopwatches) -> None:
        self._out = out
        self._storage = storage
        self._watches = watches

    def value(self, expr: ir.Expr) -> Operand:
        match expr:
            case ir.Const():
                return expr.value
            case ir.Load():
                return self._storage.var(expr.var)
            case ir.Read(Reading.TICKS):
                return self._watches.ticks()
            case ir.Read():
                return self._read(expr)
            case ir.Elapsed() if expr.skipped:
                return self._watches.milliseconds_after(expr.watch, expr.skipped)
            case ir.Elapsed():
                return (self._watches.seconds if expr.in_seconds else self._watches.milliseconds)(expr.watch)
            case ir.Select():
                return self._select(expr)
            case ir.Compare() | ir.Logical() | ir.Unary(op=UnaryOp.NOT):
                return self._truth(expr)
        assert isinstance(expr, ir.Element | ir.Arithmetic), "the firmware has no floats"
        outer, self._out.span = self._out.span, expr.span
        result = self._operation(expr)
        self._out.span = outer
        return result

    def assign(self, reg: Reg, expr: ir.Expr) -> None:
        """A fixed register is never coalesced with a temporary, so each arm of a choice sets it directly."""
        if not reg.bit and isinstance(expr, ir.Compare | ir.Logical) and not _is_arithmetic_test(expr):
            expr = ir.Select(expr, ONE, ZERO)
        if not reg.bit and isinstance(expr, ir.Select):
            self._either(expr, jumps_best_when_true(expr.condition), lambda side: self.assign(reg, side))
        else:
            self._out.set(reg, self.value(expr))

    def ranged(self, expr: ir.Expr) -> Ranged:
        return Ranged(self.value(expr), *bounds(expr))

    def in_order(self, exprs: tuple[ir.Expr, ...]) -> list[Operand]:
        """Several operands. What another task can change is read before any later one is computed."""
        values: list[Operand] = []
        for expr in exprs:
            if not isinstance(expr, ir.Const | ir.Load | ir.Read):
                earlier = zip(exprs, values, strict=False)
                values = [self._out.copy(o) if self._races(e, o, expr) else o for e, o in earlier]
            values.append(self.value(expr))
        return values

    def branch(self, expr: ir.Expr, when: bool, target: Instr) -> None:
        """Jump if the expression's truth is `when`."""
        out = self._out
        match expr:
            case ir.Unary(op=UnaryOp.NOT):
                self.branch(expr.operand, not when, target)
            case ir.Logical():
                skip = out.label()
                self.branch(expr.left, not expr.is_and, skip if when == expr.is_and else target)
                self.branch(expr.right, when, target)
                out.place(skip)
            case ir.Select():
                self._either(expr, False, lambda side: self.branch(side, when, target))
            case ir.Compare():
                self._compare(expr, when, target)
            case _:
                self._compare(ir.Compare(Relation.NOT_EQUAL, expr, ZERO), when, target)

    def _races(self, first: ir.Expr, operand: Operand, later: ir.Expr) -> bool:
        """Whether it could matter that an operand is read after a later expression, and not before."""
        if type(operand) is Input:
            return first in subexpressions(later)
        return not is_non_volatile(operand) and self._storage.reads_shared(later)

    def _compare(self, expr: ir.Compare, when: bool, target: Instr) -> None:
        if test := watch_test(expr):
            self._watches.branch(test[0], test[1], test[2] == when, target)
            return
        relation = expr.relation if when else OPPOSITE[expr.relation]
        match expr:
            case ir.Compare(Relation.EQUAL | Relation.NOT_EQUAL, ir.Binary() as rest, ir.Const(0)) if (
                rest.op is BinaryOp.MODULO and not arithmetic.is_power_of_two(_constant(rest.right))
            ):
                self._divides(rest, relation, target)
            case _:
                left, right = self.in_order((expr.left, expr.right))
                self._out.branch(left, relation, right, target)

    def _divides(self, rest: ir.Binary, relation: Relation, target: Instr) -> None:
        out = self._out
        dividend, divisor = map(out.non_volatile, self.in_order((rest.left, rest.right)))
        outer, out.span = out.span, rest.span
        checks.divisor(out, Ranged(divisor, *bounds(rest.right)))
        out.branch(arithmetic.multiple(out, dividend, divisor), relation, dividend, target)
        out.span = outer

    def _read(self, expr: ir.Read) -> Input:
        if expr.reading not in SOURCES:
            raise error_at(
                self._out.span,
                "LEGO's firmware cannot listen to the classic protocol: it runs each packet as a command",
                "use the compact protocol, or the lejos or native target",
            )
        return Input(SOURCES[expr.reading], expr.argument)

    def _operation(self, expr: ir.Element | ir.Arithmetic) -> Operand:
        out = self._out
        if isinstance(expr, ir.Element):
            return self._element(expr)
        # Without tests, a mark on each operation does the same for nothing. A scaling has no such operation.
        if (out.style.is_checked or isinstance(expr, ir.Scale)) and (chain := chain_ending_in(expr)):
            return along_chain(out, chain, self.ranged(chain.links[0].operand))
        if isinstance(expr, ir.Binary) and expr.op in arithmetic.NATIVE:
            may_overflow = bool(checks_of(expr))
            if (choice := _as_choice(expr.op, expr.right)) and not (may_overflow and out.style.is_checked):
                result = out.copy(self.value(expr.left))
                self._update_by_choice(arithmetic.NATIVE[expr.op], result, choice, may_overflow)
                return result
        values = zip(self.in_order(operands(expr)), operands(expr), strict=True)
        return operation(out, expr, [Ranged(value, *bounds(operand)) for value, operand in values])

    def _update_by_choice(self, op: Op, result: Reg, choice: ir.Expr, may_overflow: bool) -> None:
        out = self._out
        if isinstance(choice, ir.Select):
            is_swapped = jumps_best_when_true(choice.condition)
            if NEUTRAL[op] in (choice.then, choice.otherwise):
                is_swapped = choice.then == NEUTRAL[op]
            self._either(
                choice, is_swapped, lambda side: self._update_by_choice(op, result, side, may_overflow)
            )
        elif choice != NEUTRAL[op]:
            out.emit(op, result, self.value(choice), may_overflow=may_overflow)

    def _either(self, choice: ir.Select, is_swapped: bool, use: Callable[[ir.Expr], None]) -> None:
        out = self._out
        second, done = out.label(), out.label()
        self.branch(choice.condition, is_swapped, second)
        use(choice.otherwise if is_swapped else choice.then)
        out.jump(done)
        out.place(second)
        use(choice.then if is_swapped else choice.otherwise)
        out.place(done)

    def _element(self, expr: ir.Element) -> Operand:
        index = checks.index(self._out, self.ranged(expr.index), length(expr.sequence))
        if isinstance(expr.sequence, ir.Array):
            array = self._storage.array(expr.sequence)
        elif expr.sequence in self._storage.tables:
            array = self._storage.tables[expr.sequence]
        else:
            return sequences.look_up(self._out, expr.sequence, index)
        item = sequences.element(self._out, array, length(expr.sequence), index)
        if type(item) is Item and item.may_miss:
            return self._out.copy(item)  # So that a bad index names this line. A use on this line absorbs it.
        return item

    def _select(self, expr: ir.Select) -> Reg:
        out = self._out
        result = out.reg()
        self._either(
            expr, jumps_best_when_true(expr.condition), lambda side: out.set(result, self.value(side))
        )
        return result

    def _truth(self, expr: ir.Expr) -> Reg:
        out = self._out
        match expr:
            case ir.Unary(operand=flag) | ir.Compare(Relation.EQUAL, flag, ir.Const(0)) if _is_flag(flag):
                return out.compute(1, (Op.SUBTRACT, self.value(flag)))
            case ir.Compare(Relation.NOT_EQUAL | Relation.GREATER, number, ir.Const(0)) if (
                bounds(number).low >= 0
            ):
                return out.apply(Op.SIGN, self.value(number))
        when = jumps_best_when_true(expr)
        result, done = out.copy(int(when)), out.label()
        self.branch(expr, when, done)
        out.set(result, int(not when))
        out.place(done)
        return result


def jumps_best_when_true(condition: ir.Expr) -> bool:
    """Whether jumping when it is false would take a test and a jump."""
    if isinstance(condition, ir.Unary) and condition.op is UnaryOp.NOT:
        return is_strict(condition.operand)
    return isinstance(condition, ir.Compare) and _takes_two(condition, OPPOSITE[condition.relation])


def is_strict(condition: ir.Expr) -> bool:
    """Whether jumping when it is true would take a test and a jump."""
    return isinstance(condition, ir.Compare) and _takes_two(condition, condition.relation)


def _as_choice(op: BinaryOp, operand: ir.Expr) -> ir.Select | None:
    """In `x + (3 if c else -1)` and `x + (a < b)`, each path can apply its own constant."""
    if isinstance(operand, ir.Compare | ir.Logical) and op is not BinaryOp.AND:
        return ir.Select(operand, ONE, ZERO)
    if isinstance(operand, ir.Select) and is_constant_choice(operand):
        return operand
    return None


def _takes_two(compare: ir.Compare, relation: Relation) -> bool:
    return relation in STRICT and _constant(compare.left) is None and _constant(compare.right) is None


def _constant(expr: ir.Expr) -> int | None:
    return expr.value if isinstance(expr, ir.Const) else None


def _is_arithmetic_test(test: ir.Expr) -> bool:
    """Whether its truth value may come without a jump."""
    return isinstance(test, ir.Compare) and test.right == ZERO and bounds(test.left).low >= 0


def _is_flag(expr: ir.Expr) -> bool:
    return not isinstance(expr, ir.Compare | ir.Logical) and contains(TRUTH, bounds(expr))
