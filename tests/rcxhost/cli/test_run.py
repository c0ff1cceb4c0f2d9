import json

import pytest
from click.testing import CliRunner

from rcxc.build import build
from rcxhost.cli import rcxpy
from tests.rcxhost.sim.desk import image_of

WATCHER = """from typing import Final
from rcx import LightSensor, Port, display, wait

TIMES: Final = 3
eye = LightSensor(Port.S2)
for _ in range(TIMES):
    display.number(5)
    print(eye.raw())
    wait(1000)
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *options, name="robot.py"):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(rcxpy, ["run", name, *options], catch_exceptions=False)

    return run


def test_output_is_the_printed_values_and_nothing_else(run, target):
    result = run(WATCHER, "--target", target, "--sensor", "s2=0@1.5", "--sensor", "S2=700@0.5")
    assert (result.exit_code, result.stdout, result.stderr) == (0, "1023\n700\n0\n", "")


def test_json_defines_and_a_limit_on_time(run):
    report = json.loads(
        run(WATCHER, "--json", "-D", "TIMES=9", "--seconds", "4.5", "--sensor", "S2=7").stdout
    )
    assert report.pop("bytecodes") > 15
    assert report == {"target": "direct", "printed": [7] * 5, "output": ["7"] * 5, "seconds": 4.5}
    assert json.loads(run(WATCHER, "--json").stdout)["seconds"] == pytest.approx(3.07, abs=0.07)


def test_an_image_runs_as_its_source_does(run, target, tmp_path):
    (tmp_path / "robot.py").write_text(WATCHER, encoding="utf-8")
    result = run(build("robot.py", target).image, name=f"ROBOT{target.image_suffix.upper()}")
    assert result.stdout == "1023\n" * 3


def test_values_come_out_also_when_the_log_is_full(run):
    assert run(image_of("520100" + "2400020100 620000" * 3), name="a.rcx").stdout == "1\n2\n3\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("print(1 // (n - 1023))", "division by zero"),
        ("print(n * n)", "the result does not fit"),
        ("print(items[n])", "index out of range"),
        ("assert n < 5", "assertion failed"),
    ],
)
def test_a_fault_comes_after_what_was_printed(run, line, message):
    head = "from rcx import LightSensor, Port\nn = LightSensor(Port.S1).raw()\nitems = [n, 2]\nprint(n)\n"
    result = run(head + line)
    assert (result.exit_code, result.stdout) == (1, "1023\n")
    assert result.stderr.startswith("robot.py:5:") and f": error: {message}" in result.stderr


def test_power_down_is_a_warning(run):
    result = run(image_of("2781"), "--seconds", "3600", "--json", name="a.rcx")
    assert json.loads(result.stdout)["seconds"] == pytest.approx(900)
    assert result.stderr.startswith("warning: the firmware switched the brick off")


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        (None, "missing.rcx", [], "there is no file missing.rcx"),
        (None, "missing.py", [], "missing.py"),
        (image_of("90")[:-3], "a.rcx", [], "a.rcx is damaged"),
        (image_of("90" * 7000), "a.rcx", [], "the brick has room for 6100"),
        (image_of("90"), "a.bin", [], "not a leJOS image"),
        (b"\xf6\xca" + bytes(300), "a.bin", [], "little-endian"),
        (bytes(2 << 20), "a.bin", [], "far too large"),
        (image_of("90"), "a.rcx", ["--target", "lejos"], "not an image for the target lejos"),
        (image_of("90"), "a.rcx", ["-D", "N=1"], "already built"),
        (b"version = 1\n", "game.toml", [], "rcxpy play --sim"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(run, content, name, options, message):
    result = run(content, *options, name=name)
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "option",
    [
        "--sensor=S4=1",
        "--sensor=S1=1024",
        "--sensor=S1=5@-1",
        "--sensor=S1=5@",
        "--seconds=nan",
        "--seconds=-1",
    ],
)
def test_wrong_usage(run, option):
    assert run(WATCHER, option).exit_code == 2
