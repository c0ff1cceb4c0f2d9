"""Choosing passes, the dump, and the verifier between passes."""

import re
from pathlib import Path

import pytest

from rcxc.errors import UserError
from rcxc.ir import nodes as ir
from rcxc.ir.printer import Printer
from rcxc.ir.rewrite import copy_program
from rcxc.ir.verifier import InvalidIRError
from rcxc.ir.walk import routines
from rcxc.optimise import pipeline
from rcxc.optimise.costs import FOR_SPEED
from rcxc.optimise.manager import RoutinePass
from rcxc.optimise.pipeline import PASS_NAMES, optimise
from rcxc.options import Options

PROGRAM = """
    def twice(x):
        return 2 * x
    gain = eye.raw() // 100
    while True:
        print(twice(eye.raw()) + gain * 3)
"""


def text(program):
    return Printer().text(routines(program))


@pytest.fixture
def dump(translated):
    def run(**options):
        program = translated(PROGRAM)
        program.options = Options(dump_ir=True, **options)
        return optimise(program, FOR_SPEED)["robot.ir"]

    return run


def passes_in(dump):
    return set(re.findall(r"(?m)^# after ([a-z-]+)[,:\n]", dump))


def result_in(dump):
    return dump.partition("# the result\n")[2]


def test_the_dump_shows_the_ir_before_and_after_each_pass(dump):
    found = dump()
    assert found.startswith("# after the front end\ndef twice(x):\n    return 2 *? x\n")
    assert "# after dead-routine-elimination, in round 1: removed twice\n" in found
    assert "# after scalar-replacement, in round 1: no change\n" in found
    assert "gain{0..10}" in found
    assert result_in(found).startswith("task main:\n")


def test_no_pass_runs_when_optimising_is_off(dump):
    found = dump(optimise=False)
    assert found == f"# after the front end\n{result_in(found)}\n# the result\n{result_in(found)}"


@pytest.mark.parametrize("name", PASS_NAMES)
def test_a_disabled_pass_does_not_run(dump, name):
    assert name not in passes_in(dump(disabled_passes=frozenset({name})))


def test_a_disabled_pass_leaves_its_work_undone(dump):
    assert "twice(" in result_in(dump(disabled_passes=frozenset({"inlining"})))


@pytest.mark.parametrize(("name", "hint"), [("inline", "did you mean 'inlining'"), ("zzz", "jump-threading")])
def test_a_wrong_name_gets_the_nearest_or_the_list(dump, name, hint):
    with pytest.raises(UserError, match=f"(?s)no pass called '{name}'.*{hint}"):
        dump(disabled_passes=frozenset({name}))


def test_the_verifier_names_the_pass_that_broke_the_ir(dump, monkeypatch):
    def add_stray_break(body, info):
        return (*body, ir.Break(ir.Label("nowhere"), info.routine.span))

    monkeypatch.setattr(pipeline, "ROUND", (RoutinePass("vandalism", add_stray_break),))
    with pytest.raises(InvalidIRError, match="after vandalism, in round 1"):
        dump(verify_ir=True)


def test_optimising_a_copy_leaves_the_original_alone(translated):
    program = translated(PROGRAM)
    before, copy = text(program), copy_program(program)
    assert optimise(copy, FOR_SPEED) == {}
    assert text(program) == before != text(copy)


def test_the_manual_lists_the_passes():
    page = (Path(__file__).parents[3] / "docs/optimiser.md").read_text(encoding="utf-8")
    table = page.partition("## Passes\n")[2].partition("\n## ")[0]
    assert sorted(re.findall(r"(?m)^\| `([a-z-]+)` \|", table)) == PASS_NAMES
