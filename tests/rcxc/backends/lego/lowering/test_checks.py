"""The image stops by itself exactly where Python's answer does not fit, and scaling is exact."""

import itertools
import random
from dataclasses import replace
from importlib import import_module

import pytest

from rcx import Port
from rcx._ports import MotorMode
from rcxc.artifact import SourceMap
from rcxc.build import ChecksDoNotFitError
from rcxc.errors import UserError
from rcxc.formats.opcodes import Op
from rcxc.ir import arithmetic
from rcxc.ir import nodes as ir
from rcxc.ir.nodes import BinaryOp, Bounds, Fault, UnaryOp
from rcxc.ir.primitives import Effect
from rcxc.options import Options
from rcxc.targets import Target
from tests.rcxc.backends.lego.lowering.test_arithmetic import EDGES, SPAN, case
from tests.rcxc.backends.lego.running import both_targets, compiled, opcodes, started

READ = "n = LightSensor(Port.S1).raw()\n"


def on_a_brick(cases, target="direct"):
    """What an image prints with no source map, and so with no help from the simulator."""
    body = []
    for expr, values in cases:
        body += [ir.Assign(var, ir.Const(value), SPAN) for var, value in values]
        body += [ir.Wait(ir.Const(10), SPAN), ir.Do(Effect.PRINT, (expr,), SPAN)]
    program = ir.Program("checks", [ir.Task("main", SPAN, tuple(body))], [], options=Options(optimise=False))
    (artifact,) = import_module(Target(target).backend).generate([program])
    return started(replace(artifact, source_map=SourceMap())).run_to_end(600)


@pytest.mark.parametrize("op", ["+", "-", "*", "//", "%", "<<", ">>"])
def test_the_image_stops_at_every_fault_whatever_is_known(op):
    chance, op = random.Random(op), BinaryOp(op)
    edges = (*EDGES, 181, 182, 32766)
    faulty = [pair for pair in itertools.product(edges, edges) if type(arithmetic.binary(op, *pair)) is Fault]
    hard = [pair for pair in faulty if -32768 in pair and -1 in pair] * 6
    for pair in hard + chance.sample(faulty, min(len(faulty), 40)):
        assert on_a_brick([case(chance, op, *pair)]) == [], pair


@pytest.mark.parametrize("op", [UnaryOp.NEGATE, UnaryOp.ABS])
def test_the_image_stops_at_the_opposite_of_the_least_number(op):
    for seed in range(6):
        assert on_a_brick([case(random.Random(seed), op, -32768)]) == []


def random_scaling(chance):
    def constant():
        size = chance.choice((10, 300, 3000, 32767))
        return chance.choice((1, 1, -1)) * chance.choice((chance.randint(1, size), size))

    op = chance.choice((BinaryOp.FLOOR_DIVIDE, BinaryOp.MODULO, BinaryOp.SHIFT_RIGHT))
    divisor = (
        chance.randint(0, 33) if op is BinaryOp.SHIFT_RIGHT else chance.choice([constant()] * 9 + [-32768])
    )
    known = chance.choice((Bounds(0, 1023), Bounds(0, 32767), Bounds(-5000, 5000), Bounds(-32768, 32767)))
    load = ir.Load(ir.Var("x", SPAN), known)
    return ir.Scale(op, load, chance.choice([constant()] * 19 + [-32768]), divisor, SPAN), known


@both_targets
def test_scaling_gives_pythons_answer_whenever_it_fits(target, rounds=12):
    chance = random.Random(target)
    for _ in range(rounds):
        cases, expected = [], []
        while len(cases) < 20:
            expr, known = random_scaling(chance)
            for value in (*known, chance.randint(*known), chance.randint(0, 40)):
                result, each = arithmetic.evaluate(expr, value), (expr, [(expr.value.var, value)])
                if type(result) is int:
                    cases.append(each)
                    expected.append(result)
                elif target == "direct":
                    assert on_a_brick([each]) == [], each
        assert on_a_brick(cases, target) == expected


@both_targets
@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("print(n * 100)", r"does not fit -32768..32767: 700 \* 100"),
        ("print(n * (n + 1))", r"does not fit -32768..32767: 700 \* 701"),
        ("print(n * 20000 // 300)", r"does not fit -32768..32767: 700 \* 20000 // 300"),
        ("print([n, 1, 2][n - 697])", "the index is 3, and the length is 3"),
        ("print(n >> 699 - n)", "negative shift count: the count is -1"),
        ("print(5 % (n - 700) == 0)", "division by zero"),
        ("wait_until(lambda: False, timeout=n * 100)", r"700 \* 100"),
        ("speaker.beep(440, n * 100)", r"700 \* 100"),
    ],
)
def test_the_simulator_gives_the_line_and_the_values(target, checked, statement, message):
    with pytest.raises(UserError, match=rf"robot\.py:3:.*{message}"):
        started(compiled(READ + statement, target, checked=checked), 700).run_to_end()


def test_a_fault_brakes_and_shows_its_line():
    artifact = compiled(READ + "Motor(Port.A).dc(50)\nprint(n * 100)\nwait(60_000)")
    robot = started(replace(artifact, source_map=SourceMap()), 700)
    robot.advance(1)
    assert (robot.printed, robot.motor(Port.A).mode, robot.display) == ([], MotorMode.BRAKE, 4)


@pytest.mark.parametrize("optimise", [True, False])
@pytest.mark.parametrize(
    "expression",
    ["n * 100 // 1023 > 50", "n * 1000 % 7", "n * 40 >> 3", "(n * 3001 + n * n) & 4095", "n * 99 % 64"],
)
def test_a_large_step_on_the_way_to_a_small_result_is_no_fault(expression, optimise):
    artifact = compiled(f"{READ}print({expression})", optimise=optimise)
    for n in (0, 521, 522, 1023):
        assert started(artifact, n).run_to_end() == [eval(expression)]


@pytest.mark.parametrize(
    ("statement", "tests"), [("print(n * 30 // 7)", 0), ("print(n * 50 + 9 << 1)", 1), ("print(n * n)", 1)]
)
def test_a_chain_is_tested_once_and_only_if_it_can_fail(statement, tests):
    assert opcodes(compiled(READ + statement)).count(Op.TEST) == tests
    assert Op.TEST not in opcodes(compiled(READ + statement, checked=False))


def test_a_program_that_only_its_checks_keep_from_fitting_is_told_so():
    source = READ + "m = n\n" + "m += LightSensor(Port.S1).raw() - n * m\n" * 70 + "print(m)"
    compiled(source, checked=False)
    with pytest.raises(ChecksDoNotFitError, match="--unchecked"):
        compiled(source)
