"""Each diagnostic has a small program that marks where it fires."""

import re

import pytest

from rcxc.build import check
from rcxc.diagnostics import CompileError
from rcxc.targets import Target
from tests.rcxc.frontend.sections import read_sections

PRELUDE = """\
from rcx import *
left = Motor(Port.A)
bumper = TouchSensor(Port.S1)
eye = LightSensor(Port.S2)
"""
MARK = re.compile(r"  # (error|warning): (.*?)(?: \| (.*))?$")
PROGRAMS = read_sections("mistakes.txt")


def diagnostics_of(tmp_path, text, target=None):
    path = tmp_path / "robot.py"
    path.write_text(text, encoding="utf-8")
    try:
        return check(path, target)
    except CompileError as error:
        return list(error.diagnostics)


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_fires_where_it_is_marked(name, tmp_path):
    text = PRELUDE + PROGRAMS[name]
    marks = {line: mark for line, code in enumerate(text.split("\n"), 1) if (mark := MARK.search(code))}
    found = diagnostics_of(tmp_path, text, Target.DIRECT if name.endswith("LEGO's firmware") else None)
    assert [problem.span.line for problem in found] == list(marks), "\n".join(map(str, found))
    for problem, mark in zip(found, marks.values(), strict=True):
        assert problem.span.source.name.endswith("robot.py")
        assert problem.severity == mark[1]
        assert mark[2] in problem.message
        assert problem.hint and (mark[3] or "") in problem.hint


def test_a_whole_message(tmp_path):
    [problem] = diagnostics_of(tmp_path, PRELUDE + "left.brak()\n")
    assert str(problem).removeprefix(str(tmp_path / "robot.py")).split("\n") == [
        ":5:6: error: Motor has no attribute 'brak'",
        "    5 | left.brak()",
        "      |      ^^^^",
        "hint: did you mean 'brake'?",
    ]


def test_a_missing_import_is_named(tmp_path):
    [problem] = diagnostics_of(tmp_path, "wait(100)\n")
    assert problem.hint == "import it: from rcx import wait"


def test_names_are_checked_in_unused_code_too(tmp_path):
    [problem] = diagnostics_of(tmp_path, "speed = 5\ndef unused():\n    print(sped)\n")
    assert (problem.span.line, problem.hint) == (3, "did you mean 'speed'?")
