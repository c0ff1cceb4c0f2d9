from itertools import product
from random import Random

import pytest

from rcxc.diagnostics import Source, Span
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, compare_bounds, may_overflow
from rcxc.ir.faults import can_drop, checks_of
from rcxc.ir.primitives import Reading

SPAN = Span(Source("test.py", ""), 1)
ENDS = (-32768, -32767, -1000, -256, -17, -8, -3, -2, -1, 0, 1, 2, 3, 7, 8, 15, 16, 255, 1023, 32766, 32767)


def ranged(low, high):
    return ir.Load(ir.Var("x", SPAN), ir.Bounds(low, high))


def samples(count=300):
    """Pairs of ranges, each with its ends and some values between them."""
    random = Random(1)

    def one():
        low, high = sorted(random.choices(ENDS, k=2))
        near = [value for value in (-1, 0, 1, low + 1, high - 1) if low <= value <= high]
        return ranged(low, high), {low, high, random.randint(low, high), *near}

    return [(one(), one()) for _ in range(count)]


@pytest.mark.parametrize("op", ir.BinaryOp, ids=lambda op: op.name)
def test_every_result_of_a_binary_operator_is_foreseen(op):
    for (left, lefts), (right, rights) in samples():
        expr = ir.Binary(op, left, right, SPAN)
        low, high = bounds(expr)
        for result in (arithmetic.binary(op, a, b) for a, b in product(lefts, rights)):
            if result is ir.Fault.OVERFLOW or isinstance(result, ir.Fault):
                assert result in checks_of(expr) and not can_drop(expr)
            else:
                assert low <= result <= high


@pytest.mark.parametrize("op", ir.UnaryOp, ids=lambda op: op.name)
def test_every_result_of_a_unary_operator_is_foreseen(op):
    for (operand, values), _ in samples():
        expr = ir.Unary(op, operand, SPAN)
        for result in (arithmetic.unary(op, value) for value in values):
            assert (
                may_overflow(expr)
                if isinstance(result, ir.Fault)
                else bounds(expr).low <= result <= bounds(expr).high
            )


@pytest.mark.parametrize("relation", ir.Relation, ids=lambda relation: relation.name)
def test_a_comparison_is_decided_only_where_all_values_agree(relation):
    for (left, lefts), (right, rights) in samples():
        low, high = compare_bounds(relation, left.bounds, right.bounds)
        assert all(low <= arithmetic.RELATIONS[relation](a, b) <= high for a, b in product(lefts, rights))


def test_ranges_are_tight_for_the_usual_idioms():
    raw, anything = ir.Read(Reading.SENSOR_RAW), ranged(-32768, 32767)
    assert bounds(ir.Binary(ir.BinaryOp.SUBTRACT, ir.Const(1023), raw, SPAN)) == (0, 1023)
    assert bounds(ir.Binary(ir.BinaryOp.MODULO, anything, ir.Const(10), SPAN)) == (0, 9)
    assert bounds(ir.Binary(ir.BinaryOp.AND, anything, ir.Const(15), SPAN)) == (0, 15)
    assert bounds(ir.Binary(ir.BinaryOp.FLOOR_DIVIDE, ranged(-100, -1), ir.Const(-13), SPAN)) == (0, 7)
