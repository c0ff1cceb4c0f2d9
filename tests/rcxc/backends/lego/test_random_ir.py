"""Tangled IR, optimised or not, prints on the brick what it prints in the interpreter."""

from importlib import import_module
from itertools import islice

import pytest

from rcxc.backends.lego import plan
from rcxc.backends.lego.nqc import tool
from rcxc.diagnostics import CompileError, Span
from rcxc.errors import UserError
from rcxc.ir import nodes as ir
from rcxc.ir.faults import describe
from rcxc.ir.primitives import Effect
from rcxc.targets import Target
from tests.rcxc.backends.lego.running import both_targets, started
from tests.rcxc.ir.interpreter import interpret
from tests.rcxc.optimise.random_ir import SOURCE, random_program


def agrees(seed, target):
    """False if the program is of no use as a test."""
    sensors = ((seed % 7, 3, 0), (0, 1, 20), (1023, 2, seed % 1000))[seed % 3]
    expected = interpret(random_program(seed), sensors)
    if not (expected.fault or expected.has_ended):
        return False
    try:
        (artifact,) = import_module(Target(target).backend).generate([random_program(seed)])
    except CompileError as error:
        assert expected.fault or "the brick has 6100" in error.message
        return False
    robot = started(artifact, *sensors)
    if expected.fault:
        cause = describe(expected.fault, ir.Type.INT16)
        with pytest.raises(UserError, match=f"(?s)random.py:{expected.line}:.*{cause}"):
            robot.run_to_end(3600)
    else:
        robot.run_to_end(3600)
    assert robot.printed == expected.printed
    return True


@both_targets
def test_one_loop_in_two_places_has_two_counts(target, monkeypatch):
    monkeypatch.setattr(plan, "optimise", lambda program, costs: {})
    span = Span(SOURCE, 1)
    i = ir.Var("i", span)
    step = ir.Assign(i, ir.Binary(ir.BinaryOp.ADD, ir.Load(i), ir.Const(1), span), span)
    condition = ir.Compare(ir.Relation.LESS, ir.Load(i), ir.Const(2))
    loop = ir.Loop(ir.Label("loop"), condition, (ir.Do(Effect.PRINT, (ir.Load(i),), span),), (step,), span)
    body = (ir.Assign(i, ir.Const(2), span), loop, ir.Assign(i, ir.Const(0), span), loop)
    (artifact,) = import_module(Target(target).backend).generate(
        [ir.Program("twice", [ir.Task("main", span, body)], [])]
    )
    assert started(artifact).run_to_end() == [0, 1]


@both_targets
@pytest.mark.parametrize("mode", ["optimised", "raw", "frugal"])
def test_the_brick_agrees_with_the_interpreter(target, mode, monkeypatch):
    monkeypatch.delattr(tool, "SequenceMatcher")  # nqc must emit exactly what was planned.
    if mode == "frugal":
        attempts = plan._attempts
        monkeypatch.setattr(
            plan, "_attempts", lambda *args, **named: islice(attempts(*args, **named), 1, None)
        )
    if mode != "optimised":
        monkeypatch.setattr(plan, "optimise", lambda program, costs: {})
    assert sum(agrees(seed, target) for seed in range(10)) > 6
