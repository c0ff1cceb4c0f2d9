"""Hostile programs end in an image or a clear refusal."""

import pytest

from rcxc.build import build
from rcxc.diagnostics import CompileError
from rcxc.frontend import limits

SENSOR = "from rcx import LightSensor, Port\nx = LightSensor(Port.S1).raw()\n"


def doubling(first, call, last, count=40):
    levels = "".join(f"def f{n}(a):\n    {call.replace('F', f'f{n - 1}')}\n" for n in range(1, count + 1))
    return f"{SENSOR}def f0(a):\n    {first}\n{levels}{last.replace('F', f'f{count}')}\n"


REFUSED = {
    "a tower of powers": ("print(9**9**9)", "too large"),
    "a giant shift": ("print(1 << 10**10)", "too large"),
    "squaring again and again": ("x = 3\n" + "x = x * x\n" * 40, "too large"),
    "a giant float": ("print(int(2.0**99999))", "too large"),
    "an infinite float": ("print(int(1e999))", "too large"),
    "a float that rounds up too far": ("print(round(1.7e308, -308) > 0)", "too large"),
    "a choice that doubles": (
        SENSOR + "c = (print, 1)\n" + "c = (c, (c, x))[x]\n" * 40,
        "too long|too large",
    ),
    "an iterator that grows": ("e = (1, 2)\n" + "e = enumerate(e)\n" * 500, "too large"),
    "a giant enum": (
        "from enum import *\nclass E(Enum):\n" + "".join(f" M{n} = auto()\n" for n in range(500)),
        "too large",
    ),
    "a float in a giant range": ("print(1 // (0.5 in range(0, 10**30, 7)))", "division by zero"),
    "a giant list": ("data = [0] * 10**9", "too long"),
    "a giant comprehension": ("data = [n * n for n in range(10**9)]", "too long"),
    "a giant dict": ("data = {n: n for n in range(10**9)}", "too long|too large|does not fit"),
    "a tuple of an endless generator": (
        "def f():\n  while True:\n    yield 1\nt = tuple(f())",
        "must be known",
    ),
    "a recursion that never ends": (
        "def f(n):\n  return f(n + 1) + 1\nprint(f(0))",
        "depth of the recursion",
    ),
    "a recursion that doubles": (
        "def f(n):\n  return f(n + 1) + f(n + 2)\nprint(f(0))",
        "recursion|too large",
    ),
    "a string that doubles": ("s = 'ab'\n" + "s = s + s\n" * 40, "too long|too large"),
    "a giant tuple": ("data = (0,) * 10**9", "too long"),
    "a giant range as a tuple": ("data = tuple(range(10**30))", "too long"),
    "a tuple that doubles": ("t = (1, 2)\n" + "t = (t, t)\n" * 40, "too long"),
    "large tuples compared again and again": (
        SENSOR + "t = (x,) * 2000\n" + "print(t == t)\n" * 300,
        "too large",
    ),
    "a table searched again and again": (
        SENSOR + "t = tuple(range(4000))\n" + "print(x in t)\n" * 300,
        "too large",
    ),
    "thousands of misspelt names": ("".join(f"name{n} = nmae{n}\n" for n in range(500)), "not defined"),
    "a tower of classes": (
        "class C0: pass\n" + "".join(f"class C{n + 1}(C{n}): pass\n" for n in range(99)),
        "above it",
    ),
    "more operations than a brick holds": (SENSOR + "x = x**15 % 7\n" * 400, "too large for any brick"),
    "a giant string": ("s = 'a' * 10**9", "too long"),
    "a long chain of 'or'": (SENSOR + "print(" + " or ".join(["x"] * 20_000) + ")", "chains of more than"),
    "a long chain of comparisons": (
        SENSOR + "print(" + " < ".join(["x"] * 20_000) + ")",
        "chains of more than",
    ),
    "a long pattern": (
        SENSOR + "match x:\n case " + " | ".join(map(str, range(20_000))) + ": pass",
        "chains of",
    ),
    "long sums inside each other": (
        f"{SENSOR}f = lambda: x{' + x' * 350}\nprint(f(){' + x' * 350})",
        "once its calls are expanded",
    ),
    "a deep chain of calls": (doubling("print(a)", "F(a)", "F(x)", 300), "nested more than"),
    "calls that never share code": (
        doubling("print(a())", "F(lambda: a()); F(lambda: a())", "F(lambda: x)"),
        "too large",
    ),
    "objects without end": (
        "class A:\n  def __init__(self):\n    self.a = A()\nA()",
        "depth of the recursion",
    ),
    "unrolling without end": (
        "t = ()\ni = 0\nwhile i < 10**6:\n  t += (print,)\n  i += 1",
        "cannot change from a tuple|too large",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused(name, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 5000)
    monkeypatch.setattr(limits, "OPERATIONS", 5000)
    text, words = REFUSED[name]
    (tmp_path / "hostile.py").write_text(text, encoding="utf-8")
    with pytest.raises(CompileError, match=words) as caught:
        build(tmp_path / "hostile.py")
    assert len(str(caught.value)) < 10_000


@pytest.mark.parametrize("last", ["print(F(x))", "print(F(1))"])
def test_forty_functions_that_each_call_the_previous_one_twice(last, target, tmp_path):
    (tmp_path / "forty.py").write_text(
        doubling("return a % 7", "return F(a) ^ F(a + 1)", last), encoding="utf-8"
    )
    try:
        assert len(build(tmp_path / "forty.py", target).image) < 14_000
    except CompileError as error:
        assert error.hint and error.diagnostics[0].span.source.name.endswith("forty.py")
