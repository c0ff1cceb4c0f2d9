"""`value * factor // divisor` and its remainder, exactly, where the product needs more than 16 bits.

The brick's products wrap, so their low 16 bits are right. If a quotient is only estimated, the remainder
`value * factor - estimate * divisor` can therefore be had exactly, as long as it is small enough to fit.
It then corrects the estimate. Only a divisor of many thousands needs long multiplication.
"""

from fractions import Fraction
from math import ceil, floor, gcd
from typing import NamedTuple

from rcxc.backends.lego.instructions import Operand, Reg, wrap
from rcxc.backends.lego.lowering import arithmetic
from rcxc.backends.lego.lowering.emitter import Emitter, Ranged
from rcxc.formats.opcodes import Op
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import contains
from rcxc.ir.nodes import ANY_INT, INT_MAX, INT_MIN, BinaryOp, Bounds, Relation

LONGEST_SHIFT = 15  # Of one division. A longer shift goes on from its result.


class Estimate(NamedTuple):
    """The sum of the value divided by each part, toward zero, and the remainder that this leaves."""

    parts: list[int]
    remainder: Bounds


def scale(out: Emitter, expr: ir.Scale, value: Ranged) -> Operand:
    """The result must fit."""
    factor, divisor = expr.factor, expr.divisor
    if expr.op is BinaryOp.SHIFT_RIGHT:
        divisor = 1 << min(divisor, 2 * LONGEST_SHIFT + 1)
    common = gcd(factor, divisor) * (1 if divisor > 0 else -1)
    factor, divisor = factor // common, divisor // common
    value = value._replace(operand=out.non_volatile(value.operand))
    if expr.op is BinaryOp.MODULO:
        rest = _divide(out, value, factor, divisor, BinaryOp.MODULO)
        return out.compute(rest, (Op.MULTIPLY, common)) if common != 1 else rest
    later_shift = max(divisor.bit_length() - 1 - LONGEST_SHIFT, 0)
    quotient = _divide(out, value, factor, divisor >> later_shift, BinaryOp.FLOOR_DIVIDE)
    if not later_shift:
        return quotient
    return arithmetic.binary(out, BinaryOp.SHIFT_RIGHT, Ranged(quotient, *ANY_INT), Ranged.of(later_shift))


def _divide(out: Emitter, value: Ranged, factor: int, divisor: int, op: BinaryOp) -> Operand:
    """The divisor is from 1 to 32768."""
    whole = round(Fraction(factor, divisor))
    part = factor - whole * divisor
    if part == 0:
        result: Operand = 0
    elif estimate := _estimate(value.bounds, part, divisor):
        result = _corrected(out, value.operand, part, divisor, estimate, op)
    else:
        whole, part = divmod(factor, divisor)
        quotient, rest = _long_multiplication(out, value, part, divisor)
        result = rest if op is BinaryOp.MODULO else quotient
    if op is BinaryOp.MODULO or whole == 0:
        return result
    multiple = value.operand if whole == 1 else out.compute(value.operand, (Op.MULTIPLY, wrap(whole)))
    return out.compute(result, (Op.ADD, multiple))


def _estimate(values: Bounds, factor: int, divisor: int) -> Estimate | None:
    """Write `factor / divisor` as a sum of unit fractions, until the remainder is sure to fit."""
    missing = Fraction(factor, divisor)
    parts: list[int] = []
    least = most = Fraction(0)  # What the divisions lose by rounding.
    while divisor <= INT_MAX:
        low, high = sorted(missing * end for end in values)
        remainder = Bounds(ceil((low + least) * divisor), floor((high + most) * divisor))
        if contains(ANY_INT, remainder):
            return Estimate(parts, remainder)
        if not missing or abs(part := round(1 / missing)) > INT_MAX:
            break
        parts.append(part)
        missing -= Fraction(1, part)
        losses = [Fraction(max(min(end, abs(part) - 1), 1 - abs(part)), part) for end in values]
        least, most = least + min([Fraction(0), *losses]), most + max([Fraction(0), *losses])
    return None


def _corrected(
    out: Emitter, value: Operand, factor: int, divisor: int, estimate: Estimate, op: BinaryOp
) -> Operand:
    guess = None
    for part in estimate.parts:
        term = out.compute(value, (Op.DIVIDE, part))
        guess = term if guess is None else out.compute(guess, (Op.ADD, term))
    remainder = out.compute(value, (Op.MULTIPLY, factor)) if factor != 1 else value
    if guess is not None:
        remainder = out.compute(remainder, (Op.SUBTRACT, out.compute(guess, (Op.MULTIPLY, divisor))))
    result = arithmetic.binary(out, op, Ranged(remainder, *estimate.remainder), Ranged.of(divisor))
    return result if guess is None or op is BinaryOp.MODULO else out.compute(result, (Op.ADD, guess))


def _long_multiplication(out: Emitter, value: Ranged, factor: int, divisor: int) -> tuple[Reg, Reg]:
    """Double and add for each bit of the factor, and keep the product as a quotient and a remainder."""
    if divisor > INT_MAX:
        whole = arithmetic.binary(out, BinaryOp.SHIFT_RIGHT, value, Ranged.of(LONGEST_SHIFT))
    else:
        whole = arithmetic.binary(out, BinaryOp.FLOOR_DIVIDE, value, Ranged.of(divisor))
    part = out.compute(value.operand, (Op.SUBTRACT, out.compute(whole, (Op.MULTIPLY, wrap(divisor)))))
    quotient, rest = out.copy(0), out.copy(0)

    def add(more: Operand) -> None:
        """Both are below the divisor, so their sum less the divisor fits."""
        for op, reg, operand in (
            (Op.ADD, rest, more),
            (Op.SUBTRACT, rest, wrap(divisor)),
            (Op.ADD, quotient, 1),
        ):
            out.emit(op, reg, operand)
        out.unless(rest, Relation.GREATER_EQUAL, 0, (Op.ADD, rest, wrap(divisor)), (Op.SUBTRACT, quotient, 1))

    # The factor's bits leave at the top. A 1 below them marks their end.
    bits = out.copy(wrap((2 * factor + 1) << (LONGEST_SHIFT - factor.bit_length())))
    top, is_clear = out.place(), out.label()
    out.emit(Op.MULTIPLY, quotient, 2)
    add(rest)
    out.branch(bits, Relation.GREATER_EQUAL, 0, is_clear)
    add(part)
    out.place(is_clear)
    out.emit(Op.MULTIPLY, bits, 2)
    out.branch(bits, Relation.NOT_EQUAL, INT_MIN, top)
    return out.compute(quotient, (Op.ADD, out.compute(whole, (Op.MULTIPLY, factor)))), rest
