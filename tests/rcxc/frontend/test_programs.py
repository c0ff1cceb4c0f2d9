"""Programs written to probe one part of the language each, compared with CPython."""

import io
import sys
from unittest.mock import patch

from tests.differential.case import MAIN, Case
from tests.differential.compare import Verdict, compare
from tests.differential.oracle import Answer
from tests.differential.stand_in import Scheduler, make_rcx
from tests.rcxc.frontend.sections import read_sections

OPERANDS = """\
from rcx import LightSensor, Port
n = LightSensor(Port.S1).raw()
m = LightSensor(Port.S2).raw() - 10
"""
CASES = [
    Case(name, {MAIN: OPERANDS + text}, (3, 3, 0)) for name, text in read_sections("programs.txt").items()
]


def run_by_cpython(case):
    """With no check of ranges, since constants here may be as large as they like."""
    printed, scheduler = io.StringIO(), Scheduler()

    def record(*values, **options):
        is_lone_int = len(values) == 1 and isinstance(values[0], int)
        print(*(map(int, values) if is_lone_int else values), **options, file=printed)

    with patch.dict(sys.modules, rcx=make_rcx(case.sensors, scheduler, scheduler.switch)):
        exec(case.modules[MAIN], {"__name__": "__main__", "print": record})
    scheduler.finish()
    assert printed.getvalue(), case.name
    return Answer(printed.getvalue().splitlines())


def mismatches(target):
    results = compare(CASES, [run_by_cpython(case) for case in CASES], target)
    return {
        case.name: result
        for case, result in zip(CASES, results, strict=True)
        if result.verdict != Verdict.SAME
    }


def test_the_ir_computes_what_cpython_computes():
    assert mismatches("front-end") == {}


def test_the_images_compute_what_cpython_computes(target):
    assert mismatches(target) == {}
