"""Each case in mistakes.txt marks its fault in the line below: `^ message | hint`, or `<^` for column 1."""

import re
from pathlib import Path

import pytest

from rcxc.diagnostics import CompileError, Source
from rcxc.syntax import parse
from rcxc.syntax.limits import MAX_SYNTAX_ERRORS

CASES = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").split("---\n")
MARK = re.compile(r"^#(?P<margin> *|<)\^ (?P<message>.*?)(?: \| (?P<hint>.*))?\n", re.MULTILINE)


def errors_of(text):
    with pytest.raises(CompileError) as caught:
        parse(Source("robot.py", text))
    return caught.value


@pytest.mark.parametrize("case", CASES, ids=[ascii(case.split("\n#")[0]) for case in CASES])
def test_mistake(case):
    mark = MARK.search(case)
    (error,) = errors_of(case.replace(mark[0], "")).diagnostics
    assert mark["message"] in error.message
    assert error.hint
    assert (mark["hint"] or "") in error.hint
    assert error.span.line == case.count("\n", 0, mark.start())
    assert error.span.column == (0 if mark["margin"] == "<" else len(mark["margin"]) + 1)


def test_a_whole_message():
    assert str(errors_of("größe = 1\nif größe && b:\n    pass\n")) == (
        "robot.py:2:10: error: Python has no '&&'\n"
        "    2 | if größe && b:\n"
        "      |          ^^\n"
        "hint: write 'and'"
    )


def test_an_invisible_character_is_named():
    assert "U+00A0 (no-break space)" in errors_of("x =\u00a01").message
    assert "invisible" in errors_of("x\u200b = 1").hint


def test_several_faults_are_reported_without_false_ones():
    text = """\
def f()
    if a:
        x++
    elif b:
        pass
    else:
        print "x"
    match a
        case 1:
            pass
        case 2:
            pass
try:
    y = 007
except A:
    pass
z = "open
"""
    assert [error.span.line for error in errors_of(text).diagnostics] == [1, 3, 7, 8, 14, 17]


def test_the_report_is_bounded():
    assert len(errors_of("x++\n" * 1000).diagnostics) == MAX_SYNTAX_ERRORS
