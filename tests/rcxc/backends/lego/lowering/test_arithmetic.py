"""Every operator against CPython, on operands that the compiler cannot see."""

import itertools
import random
from importlib import import_module

import pytest

from rcxc.backends.lego import plan
from rcxc.diagnostics import Source, Span
from rcxc.errors import UserError
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.faults import describe
from rcxc.ir.nodes import ANY_INT, BinaryOp, Bounds, Fault, UnaryOp
from rcxc.ir.primitives import Effect
from rcxc.targets import Target
from tests.rcxc.backends.lego.running import both_targets, compiled, opcodes, printed, started

SPAN = Span(Source("operators.py", ""), 1)
EDGES = (-32768, -32767, -16385, -257, -16, -7, -2, -1, 0, 1, 2, 3, 14, 15, 16, 17, 255, 256, 16384, 32767)


@pytest.fixture
def unoptimised(monkeypatch):
    monkeypatch.setattr(plan, "optimise", lambda program, costs: {})


def run(target, cases):
    """Each case is an expression of loads, with their values."""
    body = []
    for expr, values in cases:
        body += [ir.Assign(var, ir.Const(value), SPAN) for var, value in values]
        body += [ir.Wait(ir.Const(10), SPAN), ir.Do(Effect.PRINT, (expr,), SPAN)]
    program = ir.Program("operators", [ir.Task("main", SPAN, tuple(body))], [])
    return started(import_module(Target(target).backend).generate([program])[0]).run_to_end()


def known_as(chance, value, values):
    """An operand of which the compiler knows everything, the sign, a near range, or nothing."""
    sign = Bounds(0, 32767) if value >= 0 else Bounds(-32768, -1)
    near = Bounds(max(value - chance.choice((0, 3, 300)), -32768), min(value + chance.choice((1, 20)), 32767))
    limits = chance.choice((None, None, sign, near, ANY_INT, ANY_INT))
    if limits is None:
        return ir.Const(value)
    values.append((ir.Var("x", SPAN), value))
    return ir.Load(values[-1][0], limits)


def case(chance, op, *operands):
    values = []
    known = [known_as(chance, operand, values) for operand in operands]
    return (ir.Binary if len(known) == 2 else ir.Unary)(op, *known, SPAN), values


@both_targets
@pytest.mark.parametrize("op", BinaryOp)
def test_binary_operators_give_pythons_answers_and_no_false_alarm(target, op, unoptimised):
    chance = random.Random(f"{op}{target}")
    pairs = [pair for pair in itertools.product(EDGES, EDGES) if type(arithmetic.binary(op, *pair)) is int]
    if op not in (BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO):
        pairs = chance.sample(pairs, 50)
    for start in range(0, len(pairs), 50):
        batch = pairs[start : start + 50]
        results = run(target, [case(chance, op, *pair) for pair in batch])
        assert dict(zip(batch, results, strict=True)) == {
            pair: arithmetic.binary(op, *pair) for pair in batch
        }


@both_targets
def test_unary_operators_give_pythons_answers(target, unoptimised):
    chance = random.Random(1)
    cases = [(op, x) for op in UnaryOp for x in EDGES if type(arithmetic.unary(op, x)) is int]
    assert run(target, [case(chance, *each) for each in cases]) == [arithmetic.unary(*each) for each in cases]


@pytest.mark.parametrize(
    ("op", "operands"),
    [
        (BinaryOp.ADD, (32767, 1)),
        (BinaryOp.SUBTRACT, (-32768, 1)),
        (BinaryOp.MULTIPLY, (200, 200)),
        (BinaryOp.FLOOR_DIVIDE, (-32768, -1)),
        (BinaryOp.SHIFT_LEFT, (1, 15)),
        (BinaryOp.SHIFT_LEFT, (-1, 16)),
        (BinaryOp.SHIFT_LEFT, (3, 1000)),
        (UnaryOp.NEGATE, (-32768,)),
        (UnaryOp.ABS, (-32768,)),
    ],
)
def test_overflow_is_reported_whatever_is_known(op, operands, unoptimised):
    for seed in range(12):
        with pytest.raises(UserError, match="does not fit"):
            run("direct", [case(random.Random(seed), op, *operands)])


@both_targets
@pytest.mark.parametrize(
    ("statement", "fault"),
    [
        ("print(7 // (n - 5))", Fault.ZERO_DIVISOR),
        ("print(7 % (n - 5))", Fault.ZERO_DIVISOR),
        ("print(items[n - 2])", Fault.BAD_INDEX),
        ("print(items[1 - n])", Fault.BAD_INDEX),
        ("items[n] = 1", Fault.BAD_INDEX),
        ("print((4, 9, 1)[n - 2])", Fault.BAD_INDEX),
        ("print((4, 9, 1)[1 - n])", Fault.BAD_INDEX),
        ("for i in range(n + 1): print((4, 9, 1, 0, 8)[i])", Fault.BAD_INDEX),
        ("print(n >> (n - 6))", Fault.NEGATIVE_SHIFT),
        ("print(n << (n - 6))", Fault.NEGATIVE_SHIFT),
        ("assert n < 5", Fault.ASSERTION),
        ("print(n * 7000)", Fault.OVERFLOW),
    ],
)
def test_a_fault_names_its_line(target, statement, fault):
    source = f"""
        n = LightSensor(Port.S1).raw()
        items = [n, 2, 3]
        {statement}
        print(items[n % 3])
    """
    with pytest.raises(UserError, match=rf"robot\.py:4:.*{describe(fault, ir.Type.INT16)}"):
        printed(source, target, 5)


@pytest.mark.parametrize(
    ("expression", "extra"), [("n // 7", 1), ("n >> 3", 1), ("n % 8", 1), ("(n - 9) >> 2", 3)]
)
def test_known_signs_and_powers_of_two_cost_nothing_extra(expression, extra):
    def length(text):
        return len(opcodes(compiled(f"n = LightSensor(Port.S1).raw()\nprint({text})")))

    assert length(expression) == length("n") + extra


@both_targets
def test_wide_values_survive_8_bit_operands(target):
    source = """
        random.seed(1)
        above = 0
        for _ in range(40):
            if random.randint(0, 1000) > 500:
                above += 1
        print(10 < above < 30)
        n = LightSensor(Port.S1).raw()
        print(n == 300)
        print(n > -5)
    """
    assert printed(source, target, 300) == [1, 1, 1]
