"""Asking the ROM for a packet once, where a program tests a message, reads it and clears it in a row.

That saves about a millisecond on the way to the motors, and the clear cannot drop a packet that nobody saw.
"""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect, Reading
from rcxc.ir.rewrite import map_bodies, map_expressions, map_tree
from rcxc.ir.walk import operands

# This back end's own variants of two primitives, which reuse the last poll.
HELD_MESSAGE = ir.Read(Reading.MESSAGE, 1)
CLEAR_HELD_MESSAGE = (ir.Const(1),)

_MESSAGE = ir.Read(Reading.MESSAGE)


def without_repeated_polls(body: ir.Body, has_polled: bool = False) -> ir.Body:
    result: list[ir.Stmt] = []
    changed: ir.Stmt
    for stmt in body:
        match stmt:
            case ir.Assign(value=value) if _polls(value):
                changed, has_polled = _held(stmt) if has_polled else stmt, True
            case ir.If(condition, then, otherwise):
                polled = has_polled or _polls(condition)
                then, otherwise = (without_repeated_polls(side, polled) for side in (then, otherwise))
                changed, has_polled = replace(stmt, then=then, otherwise=otherwise), False
            case ir.Loop(condition=condition, body=(ir.Idle(),)):
                changed, has_polled = stmt, _polls(condition)
            case ir.Do(Effect.CLEAR_MESSAGE) if has_polled:
                changed, has_polled = replace(stmt, arguments=CLEAR_HELD_MESSAGE), False
            case _:
                changed, has_polled = map_bodies(stmt, without_repeated_polls), False
        result.append(changed)
    return tuple(result)


def _polls(expr: ir.Expr) -> bool:
    """Whether it is sure to poll, because the message is the first thing that it reads."""
    while inner := operands(expr):
        expr = inner[0]
    return expr == _MESSAGE


def _held(stmt: ir.Stmt) -> ir.Stmt:
    return map_expressions(stmt, lambda expr: map_tree(expr, lambda e: HELD_MESSAGE if e == _MESSAGE else e))
