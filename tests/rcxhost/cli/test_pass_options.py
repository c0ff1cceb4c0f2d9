"""`-O0`, `--disable-pass` and `--dump-ir`."""

import json

import pytest
from click.testing import CliRunner

from rcxhost.cli import rcxpy

PROGRAM = """\
from rcx import LightSensor, Port
def scaled(x):
    return x * 2 // 2
level = LightSensor(Port.S1).raw()
print(scaled(level) + scaled(level & 7) // 3)
"""
CHOICES = [["-O0"], ["--disable-pass", "Range_Propagation"]]


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(verb, *options, text=PROGRAM, file="robot.py"):
        (tmp_path / "robot.py").write_text(text, encoding="utf-8")
        return CliRunner().invoke(rcxpy, [verb, file, *options])

    return run


@pytest.mark.parametrize("options", CHOICES)
def test_fewer_passes_change_the_speed_and_not_the_output(command, options):
    usual, other = (json.loads(command("run", "--json", *each).stdout) for each in ([], options))
    assert usual["printed"] == other["printed"] == [1025]
    assert usual["bytecodes"] < other["bytecodes"]


def test_the_dump_is_written_beside_the_same_image(command, target, tmp_path):
    command("build", "--target", target, "-o", "plain")
    for _ in range(2):
        assert command("build", "--target", target, "-o", "dumped", "--dump-ir").exit_code == 0
    image = f"robot{target.image_suffix}"
    assert (tmp_path / "plain" / image).read_bytes() == (tmp_path / "dumped" / image).read_bytes()
    assert "# after inlining" in (tmp_path / "dumped/robot.ir").read_text(encoding="utf-8")
    assert not (tmp_path / "plain/robot.ir").exists()


@pytest.mark.parametrize("verb", ["build", "run"])
def test_a_wrong_name_gets_the_nearest_spelling(command, verb):
    result = command(verb, "--disable-pass", "inline")
    assert result.exit_code == 2
    assert "did you mean 'inlining'?" in result.stderr


def test_a_sure_fault_is_refused_alike_whatever_the_passes(command):
    text = PROGRAM.replace("x * 2 // 2", "5 // (x - x)")
    results = [command("check", text=text), *(command("build", *each, text=text) for each in [[], *CHOICES])]
    assert {(result.exit_code, result.stderr) for result in results} == {(1, results[0].stderr)}
    assert "robot.py:3:12: error: division by zero" in results[0].stderr


def test_a_program_that_fits_only_when_optimised_is_told_so(command):
    text = PROGRAM + "unread = [0] * 300\nunread[LightSensor(Port.S1).raw() & 255] = 1\n"
    assert command("build", text=text).exit_code == 0
    result = command("build", "-O0", "--target", "direct", text=text)
    assert result.exit_code == 1
    assert "try it without -O0" in result.stderr


def test_an_image_has_no_passes_to_choose(command):
    command("build", "-o", ".")
    result = command("run", "-O0", file="robot.rcx")
    assert result.exit_code == 1
    assert "already built" in result.stderr
