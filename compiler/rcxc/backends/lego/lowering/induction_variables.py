"""The values that part of an expression runs through, round by round, in a loop that counts."""

from typing import NamedTuple

from rcxc.backends.lego.analysis.trip_counts import CountedLoop, is_assigned_in, last_value
from rcxc.backends.lego.lowering.arithmetic import LONGEST_STEP, wraps_at_most_once
from rcxc.backends.lego.lowering.reassociation import Sum, Term, as_sum, from_sum, instructions
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import fits
from rcxc.ir.bounds import FALSE, WORD_BITS, bounds, join
from rcxc.ir.nodes import ANY_INT, BinaryOp, Bounds, Relation
from rcxc.optimise.simplify.algebra import simplify

REMAINDER_SAVING = 2  # Dividing takes four instructions, and wrapping round takes one or two.
SHIFT_SAVING = 8  # A shift by a variable is a loop.


class Progression(NamedTuple):
    """Each value is the one before, `op` `step`, and then modulo `modulus` unless that is 0."""

    first: ir.Expr
    op: BinaryOp
    step: int
    values: Bounds
    modulus: int = 0


class Use(NamedTuple):
    progression: Progression
    rest: ir.Expr  # The expression as it is with the series in a variable.
    saving: int  # Instructions.


class Finder:
    """`before` ends with the loop. Neither a first value nor a step of what it finds can overflow."""

    def __init__(self, count: CountedLoop, before: ir.Body, var: ir.Var) -> None:
        assert count.rounds and isinstance(count.start, ir.Const)
        self._count = count
        self._before = before
        self._var = var
        self._rounds, self._start = count.rounds, count.start.value

    def use(self, expr: ir.Expr) -> Use | None:
        match expr:
            case ir.Binary(BinaryOp.MODULO, _, ir.Const(modulus)) if modulus > 1 and fits(2 * modulus):
                return self._remainder(expr, modulus)
            case ir.Binary(BinaryOp.AND, ir.Binary(BinaryOp.SHIFT_RIGHT, word, place), ir.Const(1)):
                if progression := self._powers(1, place):
                    bit = ir.Binary(BinaryOp.AND, word, self._load(progression), expr.span)
                    return Use(
                        progression, ir.Compare(Relation.NOT_EQUAL, bit, ir.Const(0)), SHIFT_SAVING + 1
                    )
            case ir.Binary(BinaryOp.SHIFT_LEFT, ir.Const(value), place):
                if progression := self._powers(value, place):
                    return Use(progression, self._load(progression), SHIFT_SAVING)
            case ir.Binary(BinaryOp.SHIFT_RIGHT):
                return self._halves(expr)
            case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT | BinaryOp.MULTIPLY | BinaryOp.SHIFT_LEFT):
                return self._sum(expr)
        return None

    def _load(self, progression: Progression) -> ir.Load:
        return ir.Load(self._var, progression.values)

    def _sum(self, expr: ir.Binary) -> Use | None:
        if found := self._split(expr):
            progression, others = found
            rest = from_sum(Sum((*others, Term(self._load(progression), 1)), 0), expr.span)
            # What was proved of the whole, say that it is not negative, must not be lost.
            if rest and (bounds(rest).low >= 0 or bounds(expr).low < 0):
                return Use(progression, rest, instructions(expr) - instructions(rest) - (not others))
        return None

    def _remainder(self, expr: ir.Binary, modulus: int) -> Use | None:
        line = None if wraps_at_most_once(*bounds(expr.left), modulus) else self._line(expr.left)
        if not line or line.step % modulus == 0:
            return None
        first = simplify(ir.Binary(BinaryOp.MODULO, line.first, expr.right, expr.span))
        progression = Progression(first, BinaryOp.ADD, line.step % modulus, Bounds(0, modulus - 1), modulus)
        return Use(progression, self._load(progression), instructions(expr.left) + REMAINDER_SAVING)

    def _powers(self, value: int, place: ir.Expr) -> Progression | None:
        """Those of `value << place`."""
        line = self._line(place)
        if not line or not isinstance(line.first, ir.Const) or abs(line.step) > LONGEST_STEP:
            return None
        low, high = line.values
        if value <= 0 or low < 0 or high > LONGEST_STEP or not fits(value << (high + max(line.step, 0))):
            return None
        op = BinaryOp.SHIFT_LEFT if line.step > 0 else BinaryOp.SHIFT_RIGHT
        return Progression(
            ir.Const(value << line.first.value), op, abs(line.step), Bounds(value << low, value << high)
        )

    def _halves(self, expr: ir.Binary) -> Use | None:
        word = self._invariant(expr.left) if isinstance(expr.left, ir.Load) else expr.left
        line = self._line(expr.right) if isinstance(word, ir.Load | ir.Const) else None
        if not (word and line and isinstance(line.first, ir.Const)):
            return None
        if line.values.low < 0 or not 0 < line.step < WORD_BITS:
            return None
        first = simplify(ir.Binary(BinaryOp.SHIFT_RIGHT, word, line.first, expr.span))
        progression = Progression(first, BinaryOp.SHIFT_RIGHT, line.step, join(bounds(first), FALSE))
        return Use(progression, ir.Load(self._var, bounds(expr)), SHIFT_SAVING)

    def _line(self, expr: ir.Expr) -> Progression | None:
        found = self._split(expr)
        return found[0] if found and not found[1] else None

    def _split(self, expr: ir.Expr) -> tuple[Progression, list[Term]] | None:
        """The terms of a sum that grow evenly, as a series, and the others."""
        total = as_sum(expr)
        if not total:
            return None
        factor, fixed, others = 0, [], []
        for term in total.terms:
            load = term.value if isinstance(term.value, ir.Load) else None
            if load and load.var is self._count.var:
                factor += term.factor
            elif load and (load := self._invariant(load)) and load.bounds != ANY_INT:
                fixed.append(Term(load, term.factor))
            else:
                others.append(term)
        step = factor * self._count.step
        if not step or not fits(abs(step)):
            return None
        first = from_sum(Sum(tuple(fixed), total.constant + factor * self._start), self._before[-1].span)
        if not first or not all(fits(end + self._rounds * step) for end in bounds(first)):
            return None
        (low, high), reach = bounds(first), (self._rounds - 1) * step
        return Progression(
            first, BinaryOp.ADD, step, Bounds(low + min(reach, 0), high + max(reach, 0))
        ), others

    def _invariant(self, load: ir.Load) -> ir.Load | None:
        """The same with the range that holds before the loop, if the loop does not change the variable."""
        if load.var.is_global or is_assigned_in(load.var, self._before[-1]):
            return None
        value = last_value(load.var, self._before)
        return ir.Load(load.var, bounds(value) if value else ANY_INT)
