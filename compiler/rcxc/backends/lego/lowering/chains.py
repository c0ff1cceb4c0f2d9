"""Chains of checked operations on one value, such as `3 * n + 1`. One test of that value covers them all."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import NamedTuple

from rcxc.artifact import Limit
from rcxc.ir import nodes as ir
from rcxc.ir.arithmetic import BINARY, LONGEST_SHIFT, UNARY
from rcxc.ir.bounds import bounds, meet
from rcxc.ir.faults import checks_of
from rcxc.ir.nodes import BinaryOp, Bounds, Fault, UnaryOp

NOTHING = Bounds(1, 0)


class Link(NamedTuple):
    """An operation as a function of its one operand that is not constant."""

    expr: ir.Arithmetic
    operand: ir.Expr
    function: Callable[[int], int]
    text: str  # With `{}` for the operand.
    is_even: bool = False  # It falls until 0, and then rises. Any other is monotonic.


class Chain(NamedTuple):
    links: list[Link]  # From the innermost.
    limit: Limit  # The values of the first operand for which no link overflows.


def chain_ending_in(expr: ir.Expr) -> Chain | None:
    if (link := _link(expr)) is None:
        return None
    links, text, allowed = [link], link.text, _preimage(link, link.expr.type.bounds)
    line = link.expr.span[:2]
    while (link := _link(links[0].operand)) and not link.is_even and link.expr.span[:2] == line:
        links.insert(0, link)
        text = text.format(f"({link.text})")
        allowed = _preimage(link, allowed)
    return Chain(links, Limit(allowed, Fault.OVERFLOW, text))


def _link(expr: ir.Expr) -> Link | None:
    if checks_of(expr) != (Fault.OVERFLOW,):
        return None
    match expr:
        case ir.Unary(unary, operand):
            return Link(expr, operand, UNARY[unary], f"{unary.value}({{}})", unary is UnaryOp.ABS)
        case ir.Scale(op, operand, factor, divisor):
            text = f"{{}} * {factor} {op.value} {divisor}"
            return Link(expr, operand, lambda value: BINARY[op](value * factor, divisor), text)
        case ir.Binary(op, operand, ir.Const(right)):
            return Link(expr, operand, lambda value: _exact(op, value, right), f"{{}} {op.value} {right}")
        case ir.Binary(op, ir.Const(left), operand) if op is not BinaryOp.FLOOR_DIVIDE:
            return Link(expr, operand, lambda value: _exact(op, left, value), f"{left} {op.value} {{}}")
        case ir.Binary(BinaryOp.MULTIPLY, ir.Load(var) as operand) if (
            operand == expr.right and not var.is_global
        ):
            return Link(expr, operand, lambda value: value * value, "{} ** 2", is_even=True)
    return None


def _exact(op: BinaryOp, left: int, right: int) -> int:
    return BINARY[op](left, min(right, LONGEST_SHIFT) if op is BinaryOp.SHIFT_LEFT else right)


def _preimage(link: Link, results: Bounds) -> Bounds:
    """The values of the operand that give one of these results."""
    low, high = bounds(link.operand)
    if link.is_even:
        most = bisect_right(range(max(-low, high) + 1), results.high, key=link.function) - 1
        return meet(Bounds(-most, most), Bounds(low, high)) or NOTHING
    sign = 1 if link.function(low) <= link.function(high) else -1
    least, most = (sign * end for end in results[::sign])
    values, rising = range(low, high + 1), lambda value: sign * link.function(value)
    first, end = bisect_left(values, least, key=rising), bisect_right(values, most, key=rising)
    return Bounds(low + first, low + end - 1) if first < end else NOTHING
