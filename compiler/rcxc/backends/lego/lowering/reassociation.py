"""Sums in the order that takes the fewest instructions, on a machine whose every operation is `x op= y`."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rcxc.backends.lego.lowering.arithmetic import is_power_of_two, wraps_at_most_once
from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import fits
from rcxc.ir.bounds import WORD_BITS, bounds, may_fault, may_overflow
from rcxc.ir.nodes import BinaryOp, UnaryOp
from rcxc.ir.rewrite import map_all_expressions
from rcxc.ir.walk import subexpressions

LARGEST_SUM = 48  # Nodes.


class Term(NamedTuple):
    value: ir.Expr
    factor: int


class Sum(NamedTuple):
    terms: tuple[Term, ...]
    constant: int


def reassociate(body: ir.Body) -> ir.Body:
    return map_all_expressions(body, _shortened)


def _as_sum(expr: ir.Expr) -> Sum | None:
    """An operation that may overflow stays whole, as one term. None if the order of the terms matters."""
    if next(islice(subexpressions(expr), LARGEST_SUM, None), None) is not None:
        return None
    parts = list(_terms(expr, 1))
    terms = tuple(term for term in parts if not isinstance(term.value, ir.Const))
    if sum(not _is_movable(term.value) for term in terms) > 1:
        return None
    return Sum(terms, sum(value.value * factor for value, factor in parts if isinstance(value, ir.Const)))


def _from_sum(total: Sum, span: Span) -> ir.Expr | None:
    """Horner's form: `6 * a + 3 * b - c` is `(a * 2 + b) * 3 - c`. None if a step of it could overflow."""
    is_safe = fits(total.constant)

    def apply(left: ir.Expr, op: BinaryOp, right: ir.Expr) -> ir.Expr:
        nonlocal is_safe
        result = ir.Binary(op, left, right, span)
        is_safe = is_safe and not may_overflow(result) and all(map(fits, bounds(right)))
        return result

    def scaled(value: ir.Expr, factor: int) -> ir.Expr:
        return value if factor == 1 else apply(value, BinaryOp.MULTIPLY, ir.Const(factor))

    chains: list[Term] = []
    constant = total.constant
    terms = sorted(total.terms, key=lambda term: (-abs(term.factor), term.factor < 0))
    if not terms or terms[0].factor == -1:
        chains, constant = [Term(ir.Const(constant), 1)], 0
    for value, factor in terms:
        place = next((i for i, chain in enumerate(chains) if chain.factor % factor == 0), None)
        if place is None:
            chains.append(Term(value, factor))
        else:
            start = scaled(chains[place].value, chains[place].factor // abs(factor))
            op = BinaryOp.ADD if factor > 0 else BinaryOp.SUBTRACT
            chains[place] = Term(apply(start, op, value), abs(factor))
    result = scaled(*chains[0])
    for chain in chains[1:]:
        result = apply(result, BinaryOp.ADD, scaled(*chain))
    if constant < 0 and fits(-constant):
        result = apply(result, BinaryOp.SUBTRACT, ir.Const(-constant))
    elif constant:
        result = apply(result, BinaryOp.ADD, ir.Const(constant))
    return result if is_safe else None


def instructions(expr: ir.Expr) -> int:
    """Roughly: one for each operation, and one for each copy to start from."""
    count = 0
    for part in subexpressions(expr):
        if isinstance(part, ir.Binary):
            can_swap = part.op in (BinaryOp.ADD, BinaryOp.MULTIPLY)
            count += 1 + (_is_operand(part.left) and (_is_operand(part.right) or not can_swap))
        elif isinstance(part, ir.Unary):
            count += 1 + _is_operand(part.operand)
    return count


def _is_operand(expr: ir.Expr) -> bool:
    return isinstance(expr, ir.Const | ir.Load | ir.Read | ir.Element)


def _terms(expr: ir.Expr, factor: int) -> Iterator[Term]:
    match expr:
        case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT as op, left, right) if not may_overflow(expr):
            yield from _terms(left, factor)
            yield from _terms(right, factor if op is BinaryOp.ADD else -factor)
        case ir.Binary(BinaryOp.MULTIPLY, left, ir.Const(scale)) if scale and not may_overflow(expr):
            yield from _terms(left, factor * scale)
        case ir.Binary(BinaryOp.SHIFT_LEFT, left, ir.Const(count)) if (
            0 <= count < WORD_BITS and not may_overflow(expr)
        ):
            yield from _terms(left, factor << count)
        case ir.Unary(UnaryOp.NEGATE, operand) if not may_overflow(expr):
            yield from _terms(operand, -factor)
        case _:
            yield Term(expr, factor)


def _is_movable(expr: ir.Expr) -> bool:
    for part in subexpressions(expr):
        match part:
            case ir.Read() | ir.Elapsed():
                return False
            case ir.Load(ir.Var(is_global=True)) | ir.Element(ir.Array(is_global=True)):
                return False
        if may_fault(part) or may_overflow(part):
            return False
    return True


def _shortened(expr: ir.Expr) -> ir.Expr:
    match expr:
        case ir.Binary(BinaryOp.FLOOR_DIVIDE | BinaryOp.MODULO, _, ir.Const(divisor)) if divisor > 1:
            return _without_sign(expr, divisor) or expr
        case ir.Binary(BinaryOp.ADD | BinaryOp.SUBTRACT | BinaryOp.MULTIPLY) if total := _as_sum(expr):
            shorter = instructions(expr) > 2 and _from_sum(total, expr.span)
            if shorter and instructions(shorter) < instructions(expr):
                return shorter
    return expr


def _without_sign(expr: ir.Binary, divisor: int) -> ir.Expr | None:
    """A dividend that ends in a constant can be lifted above 0 for nothing, and then rounds as in Python."""
    low, high = bounds(expr.left)
    total = _as_sum(expr.left) if low < 0 else None
    if not total or not total.constant:
        return None
    laps = -(low // divisor)
    if total.constant % divisor == 0 and low >= total.constant:
        laps = -total.constant // divisor
    lifted = _from_sum(Sum(total.terms, total.constant + laps * divisor), expr.span)
    if not lifted or bounds(lifted).low < 0:
        return None
    result = ir.Binary(expr.op, lifted, expr.right, expr.span)
    saved = instructions(expr.left) - instructions(lifted)
    if expr.op is BinaryOp.MODULO:
        return result if saved >= 0 and not wraps_at_most_once(low, high, divisor) else None
    if saved < is_power_of_two(divisor):
        return None
    return ir.Binary(BinaryOp.SUBTRACT, result, ir.Const(laps), expr.span)
