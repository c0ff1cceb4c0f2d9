"""The H8/300 back end, beyond what the differential tests show."""

import re
from pathlib import Path

import pytest

from rcx import Port
from rcxc.build import build
from rcxc.diagnostics import CompileError
from rcxc.errors import UserError
from rcxc.options import Options
from rcxhost.flash.native import read_image
from rcxhost.stock import stock_folder
from rcxhost.testing import Robot
from tests.drafts.test_drafts import PROGRAMS
from tests.rcxc.formats.h8.binutils import gnu_image, needs_binutils

HEAD = "from rcx import *\nn = LightSensor(Port.S1).raw()\n"
BEEP = Path(__file__).parents[4] / "examples" / "beep.py"


@pytest.fixture
def built(tmp_path):
    def built(text, **options):
        (tmp_path / "robot.py").write_text(HEAD + text, encoding="utf-8")
        return build(tmp_path / "robot.py", "native", options=Options(**options))

    return built


def run(artifact):
    robot = Robot(artifact)
    robot.set_sensor(Port.S1, 10)
    return robot.run_to_end()


@needs_binutils
@pytest.mark.parametrize("path", [stock_folder() / "bug.py", PROGRAMS / "pid_float.py", PROGRAMS / "maze.py"])
def test_binutils_makes_the_same_image_from_the_listing(path, tmp_path):
    artifact = build(path, "native")
    assert gnu_image(artifact.texts[f"{path.stem}.s"], tmp_path) == read_image(artifact.image, "").data


def test_a_beep_is_small():
    assert build(BEEP, "native").usage[0].used <= 2000


def test_the_listing_has_the_users_names_and_lines(built):
    text = built(
        "größe = 0\n@task\ndef grow():\n    global größe\n    größe = n\ngrow.start()\nwait(9)\nprint(größe)"
    )
    listing = text.texts["robot.s"]
    assert re.search(r"_grow:\n\s+; robot.py:7 +größe = n\n(.*\n)?.*mov.w r\d, @_groe", listing)


def test_more_values_than_registers_pass_through_calls_and_loops(built):
    text = """
def mix(a, b, c, d, e):
    for _ in range(n):
        a, b, c, d, e = b + 70000, c - a, d * 3, e // 7, a % 1001
    return e, d, c, b, a
first = mix(n, n << 20, -n, n * n, 5)
second = mix(*first)
for value in (*first, *second):
    print(value)
"""
    expected = []
    exec(text, {"n": 10, "print": expected.append})
    assert run(built(text)) == run(built(text, optimise=False)) == expected


@pytest.mark.parametrize("checked", [True, False])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("print(n + 2147483640)", r"does not fit .*: 10 \+ 2147483640"),
        ("print((1, 2, 4, 9)[n - 17])", "the index is -7, and the length is 4"),
        ("print(7 % (n - 10))", "division by zero"),
        ("print(1 << 9 - n)", "negative shift count: -1"),
        ("print(n * 1e38)", r"too large for a float: 10 \* 1e\+38"),
    ],
)
def test_the_simulator_names_a_faults_values_also_without_the_check(built, line, message, checked):
    with pytest.raises(UserError, match=rf"robot\.py:3:.*{message}"):
        run(built(line, checked=checked))


def test_a_program_that_does_not_fit_is_refused_with_its_figures(built):
    lists = "".join(f"v{k} = [n << 20] * 4000\nv{k}[n] = 1\nprint(v{k}[-n])\n" for k in range(2))
    with pytest.raises(CompileError, match=r"need 32,\d+ bytes, and 2\d,\d+ are free"):
        built(lists)
