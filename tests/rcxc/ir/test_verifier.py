import pytest

from rcxc.diagnostics import Span
from rcxc.ir import nodes as ir
from rcxc.ir.primitives import Effect
from rcxc.ir.verifier import InvalidIRError, verify
from tests.rcxc.optimise.random_ir import SOURCE, random_program

SPAN = Span(SOURCE, 1)
ONE, LABEL, X, Y = ir.Const(1), ir.Label("label"), ir.Var("x", SPAN), ir.Var("y", SPAN)
IDENTITY = ir.Function("identity", SPAN, (X,), 1, (ir.Return((ir.Load(X),), SPAN),))


def program(*body, functions=(IDENTITY,)):
    return ir.Program("test", [ir.Task("main", SPAN, body)], list(functions))


def test_sound_programs_pass():
    verify(program(ir.Call(IDENTITY, (ONE,), (Y,), SPAN), ir.Wait(ir.Const(60_000), SPAN)))
    for seed in range(10):
        verify(random_program(seed))


@pytest.mark.parametrize(
    ("stmt", "problem"),
    [
        (ir.Break(LABEL, SPAN), "break is outside"),
        (ir.Block(LABEL, (ir.Continue(LABEL, SPAN),), SPAN), "continue is outside"),
        (ir.Block(LABEL, (ir.Block(LABEL, (), SPAN),), SPAN), "nested in itself"),
        (ir.Loop(LABEL, ONE, (), (ir.Idle(SPAN),), SPAN), "only assign"),
        (ir.Call(IDENTITY, (), (Y,), SPAN), "number of arguments"),
        (ir.Call(IDENTITY, (ONE,), (), SPAN), "number of results"),
        (ir.Call(ir.Function("gone", SPAN), (), (), SPAN), "not listed"),
        (ir.Return((ONE,), SPAN), "returned values"),
        (ir.Start(ir.Task("gone", SPAN), SPAN), "not in the program"),
        (ir.Assign(X, ONE, SPAN), "another routine"),
        (ir.Assign(Y, ir.Load(X), SPAN), "another routine"),
        (ir.Assign(Y, ir.Const(40_000), SPAN), "does not fit"),
        (ir.Assign(Y, ir.Load(Y, ir.Bounds(1, 0)), SPAN), "bad range"),
        (ir.Do(Effect.SOUND, (ir.Load(Y),), SPAN), "constant is needed"),
    ],
)
def test_a_broken_statement_is_named(stmt, problem):
    with pytest.raises(InvalidIRError, match=f"random.py:1:1: in main: .*{problem}"):
        verify(program(stmt))


@pytest.mark.parametrize(
    ("function", "problem"),
    [
        (ir.Function("f", SPAN, result_count=1), "returns no result"),
        (ir.Function("f", SPAN, (ir.Var("g", SPAN, is_global=True),)), "parameter is global"),
    ],
)
def test_a_broken_function_is_named(function, problem):
    with pytest.raises(InvalidIRError, match=f"in f: .*{problem}"):
        verify(program(functions=[function]))
