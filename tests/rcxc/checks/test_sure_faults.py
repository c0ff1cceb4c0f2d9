"""A fault that is sure to happen is refused before any pass runs. Any other is left for run time."""

import pytest

from rcxc.build import Request, translate
from rcxc.checks.sure_faults import refuse_sure_faults
from rcxc.diagnostics import CompileError
from tests.rcxc.ir.interpreter import interpret
from tests.rcxc.optimise.random_ir import random_program

HEADER = "from rcx import LightSensor, Motor, Port, task, wait; eye = LightSensor(Port.S1); x = eye.raw()\n"
SETS_IT = "@task\ndef other():\n    global d\n    d = 1\n"


@pytest.fixture
def checked(tmp_path):
    def run(text):
        path = tmp_path / "robot.py"
        path.write_text(HEADER + text, encoding="utf-8")
        return translate(Request(path)).warnings

    return run


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("print(5 // (x - x))  # here", "division by zero"),
        ("y = x + 32000\nprint(y + 1000)  # here", "overflow"),
        ("items = [1, 2]\nitems[x + 2] = 1  # here", "index out of range"),
        ("print((1, 2, 4)[-4 - x])  # here", "index out of range"),
        ("print(1 << -1 - x)  # here", "negative shift"),
        (
            "def f(a, b):\n    return 5 % (a - b)  # here\nprint(f(x, 2000))\nprint(f(x, x))",
            "division by zero",
        ),
        ("def f(a):\n    if a: return 7\n    return 9\nitems = [1, 2]\nprint(items[f(x)])  # here", "index"),
        ("items = [x, x]\nfor i in range(3):\n    print(items[i])  # here", "index out of range"),
        (
            "i = 3\nwhile True:\n    i -= 1\n    if i < 0: break\n    print(x // i)  # here",
            "division by zero",
        ),
        ("items = [x, 0]\nprint(5 // items[1])  # here", "division by zero"),
        ("if x > 2000:\n    wait(5)\nelse:\n    print(5 // (x // 1024))  # here", "division by zero"),
        ("Motor(Port.A).dc(x)\nwait(100)\nwhile True:\n    print(5 // (x * 0))  # here", "division by zero"),
        ("for i in range(3):\n    if x == i: break\nprint(5 // (x >> 10))  # here", "division by zero"),
    ],
)
def test_a_sure_fault_is_refused_at_its_line(checked, text, message):
    with pytest.raises(CompileError, match=message) as caught:
        checked(text)
    assert caught.value.diagnostics[0].span.text.endswith("# here")


@pytest.mark.parametrize(
    "text",
    [
        "if x < 5: print(5 // (x - x))",
        "print(x < 5 and 5 // (x - x))",
        "print(5 // (x - x) if x < 5 else 0)",
        "print(5 // (eye.raw() - eye.raw()))",
        "assert x\nprint(5 // (x - x))",
        "while eye.raw(): wait(5)\nprint(5 // (x - x))",
        "def f(a):\n    if a: return 1\n    return 5 // (a - a)\nprint(f(x))",
        "items = [x, x]\nfor i in range(3):\n    if x == i: break\n    print(items[i])",
        "items = [x, 0]\nitems[x & 1] = 1\nprint(5 // items[1])",
        f"d = 0\n{SETS_IT}other.start()\nwait(50)\nprint(5 // d)",
        f"d = 0\n{SETS_IT}@task\ndef first():\n    other.start()\nfirst.start()\nwait(50)\nprint(5 // d)",
    ],
)
def test_a_fault_that_may_not_happen_is_not_refused(checked, text):
    assert all(warning.severity == "warning" for warning in checked(text))


def test_a_random_program_that_is_refused_does_fault():
    refused = 0
    for seed in range(400, 800):
        program = random_program(seed)
        try:
            refuse_sure_faults(program)
        except CompileError:
            refused += 1
            for sensors in ((0, 1, 20), (1023, 2, seed)):
                assert interpret(program, sensors).fault is not None, f"seed {seed}"
    assert refused
