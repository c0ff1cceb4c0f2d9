"""The quick set. `python -m tests.differential` runs thousands."""

import ast
from functools import cache
from pathlib import Path

import pytest

from rcxc.optimise.pipeline import PASS_NAMES
from rcxc.options import DEFAULT_OPTIONS, Options
from tests.differential.case import MAIN, Case
from tests.differential.compare import Verdict, compare, is_roomy
from tests.differential.generator import control_loops
from tests.differential.generator.programs import generate
from tests.differential.oracle import Answer, answer
from tests.differential.shrink import smallest

QUICK_COUNT = 20
REGRESSIONS = Path(__file__).with_name("regressions")


@cache
def quick_set(is_roomy=False):
    return [generate(seed, is_roomy) for seed in range(QUICK_COUNT)]


def results(cases, target, options=DEFAULT_OPTIONS):
    found = compare(cases, [answer(case) for case in cases], target, options)
    return {
        case.name: result for case, result in zip(cases, found, strict=True) if result.verdict != Verdict.SAME
    }


def single(text):
    return Case("test", {MAIN: text})


def test_generated_programs_print_what_cpython_prints(target):
    others = results(quick_set(is_roomy(target)), target)
    assert {name: result for name, result in others.items() if result.verdict != Verdict.NO_ROOM} == {}
    assert len(others) <= QUICK_COUNT // 10, others


def test_generated_control_loops_print_what_cpython_prints(target):
    assert results([control_loops.generate(seed) for seed in range(QUICK_COUNT)], target) == {}


def test_generated_programs_print_the_same_with_no_pass(target):
    cases = [*quick_set()[:10], *map(control_loops.generate, range(5))]
    assert results(cases, target, Options(optimise=False)) == {}


@pytest.mark.parametrize("name", PASS_NAMES)
def test_generated_programs_print_the_same_without_one_pass(name):
    seed = PASS_NAMES.index(name)
    cases = [quick_set()[seed], control_loops.generate(seed)]
    assert results(cases, "direct", Options(disabled_passes=frozenset({name}))) == {}


def test_programs_that_once_failed(target):
    paths = sorted(REGRESSIONS.glob("*.case"))
    assert paths
    assert results([Case.parse(path.stem, path.read_text(encoding="utf-8")) for path in paths], target) == {}


def test_a_wrong_answer_is_noticed(target):
    [result] = compare([single("print(1)\n")], [Answer(["2"])], target)
    assert result.verdict is Verdict.DIFFERENT


def test_a_seed_fixes_the_program():
    assert generate(5) == quick_set()[5] == Case.parse("seed-5", str(generate(5)))


def test_the_generator_covers_the_language():
    nodes = [
        node
        for case in map(generate, range(150))
        for text in case.modules.values()
        for node in ast.walk(ast.parse(text))
    ]
    kinds = {type(node).__name__ for node in nodes}
    assert kinds >= {
        "ClassDef",
        "Match",
        "MatchOr",
        "Lambda",
        "NamedExpr",
        "keyword",
        "IfExp",
        "Global",
        "Pow",
    }
    assert kinds >= {"Break", "Continue", "Assert", "AugAssign", "BoolOp", "Import", "RShift", "NotIn", "Is"}
    assert kinds >= {"Try", "With", "Yield", "YieldFrom", "ListComp", "DictComp", "JoinedStr", "Slice", "Set"}
    words = {node.id for node in nodes if isinstance(node, ast.Name)}
    assert words >= {
        "super",
        "property",
        "task",
        "enumerate",
        "divmod",
        "sum",
        "IntEnum",
        "Enum",
        "auto",
        "Final",
    }
    assert any(isinstance(node, ast.For | ast.While) and node.orelse for node in nodes)


@pytest.mark.parametrize(
    "text",
    [
        "print(200 * 200 // 4)",
        "x = 32767\nx += 1",
        "x = [-32768]\nx[0] -= 1",
        "abs(-32768)",
        "print(sum((30000, 30000, -30000)))",
    ],
)
def test_the_oracle_sees_each_value_that_leaves_the_range(text):
    found, line = answer(single(text)), text.count("\n") + 1
    assert (line, 0) in found.stops(16) and (line, 0) not in found.stops(32)


def test_a_brick_may_stop_only_where_a_value_has_left_the_range():
    expected = answer(single("x = 200\nprint(x)\nprint(x * x // 4)\nprint(3)\n"))
    assert expected.allows(Answer(["200", "10000", "3"]), 16) and expected.allows(Answer(["200"], 3), 16)
    for wrong in (Answer(["200"]), Answer(["200"], 2), Answer([], 3), Answer(["200", "-6384", "3"])):
        assert not expected.allows(wrong, 16)


def test_the_oracle_has_no_answer_for_an_endless_program():
    assert answer(single("while True: pass")) is None


def test_the_oracle_names_the_line_of_a_fault():
    assert answer(single("def f(x):\n    return 1 // x\nprint(True)\nf(0)\n")) == Answer(["1"], fault_line=2)


def test_the_shrinker_keeps_only_what_matters():
    case = single(
        "a = 5\nb = 2\nfor i in range(2):\n    if a > b:\n        print(b)\n        print(b * 0 + (3 - 10))\n"
    )
    shrunk = smallest(case, lambda cases, answers: ["-7" in found.output for found in answers])
    assert shrunk.modules == {MAIN: "print(3 - 10)\n"}
