"""Choosing the `native` target, and flashing it."""

import json

import pytest

from rcxhost.platforms import Firmware
from rcxhost.sim.brick.emulated.devices.ports import Button
from tests.rcxhost.cli.test_link_commands import ROSTER, desk, folder, rcxpy_says  # noqa: F401

FLOATS = "from rcx import *\nprint('half', battery.voltage() // 1000 / 2)\n"


@pytest.fixture
def floats(folder):  # noqa: F811
    (folder / "floats.py").write_text(FLOATS)
    return folder / "floats.py"


@pytest.fixture
def blank(desk):  # noqa: F811
    desk.brick.install("none")
    return desk


def test_a_program_that_direct_cannot_take_is_built_as_native(floats):
    floats.write_text("print(1)\n")
    rcxpy_says("build", "floats.py")
    floats.write_text(FLOATS)
    result = rcxpy_says("build", "floats.py")
    assert "is built for native, since direct cannot take line 2" in result.stderr
    assert {path.name for path in floats.parent.glob("build/*/*")} == {
        "floats.lst",
        "floats.s",
        "floats.srec",
    }
    report = json.loads(rcxpy_says("run", "floats.py", "--json").stdout)
    assert (report["target"], report["output"]) == ("native", ["half 4.0"]) and 1000 < report[
        "states"
    ] < 20_000
    assert rcxpy_says("run", "build/native/floats.srec").stdout.splitlines()[-1] == "4.0"
    assert "--target lejos or native" in rcxpy_says("run", "floats.py", "--target", "direct", status=1).stderr


def test_a_working_firmware_is_replaced_only_when_asked(desk, floats):  # noqa: F811
    refusal = rcxpy_says("flash", "floats.py", "--yes", status=1)
    assert "'rcxpy flash floats.py --target native' takes it" in refusal.stderr
    rcxpy_says("flash", "floats.py", "--target", "native", status=1)
    assert desk.brick.firmware is Firmware.LEGO
    rcxpy_says("flash", "floats.py", "--target", "native", "--yes")
    assert desk.brick.firmware is Firmware.NATIVE


def test_from_a_blank_brick_to_its_log_and_back(blank, floats):
    assert "no firmware file is known" in rcxpy_says("flash", "floats.py", status=1).stderr
    assert "as its firmware" in rcxpy_says("flash", "floats.py", "--yes").stdout
    blank.brick.press_run()
    blank.timeline.sleep(1)
    assert rcxpy_says("datalog", "floats.py").stdout == "half 4.0\n"
    doctor = rcxpy_says("doctor").stdout
    assert "a native program" in doctor and "9.0 V" in doctor
    assert "the old datalog is saved" in rcxpy_says("flash", "count.py").stderr
    blank.brick._system.press(Button.ON_OFF, Button.PRGM)
    blank.timeline.sleep(2)
    assert blank.brick.firmware is Firmware.NONE


@pytest.mark.parametrize("has_javac", [pytest.param(True, marks=pytest.mark.needs("javac")), False])
def test_a_rosters_blank_brick_is_offered_native(blank, floats, has_javac, monkeypatch):
    if not has_javac:
        monkeypatch.setattr("rcxc.targets.find_tool", lambda name: None)
    floats.with_name("game.toml").write_text(ROSTER.replace('"direct"', '"lejos"'))
    assert "as its firmware" in rcxpy_says("flash", "game.toml", "--robot", "bob", "--yes").stdout
    blank.brick.install("lego")
    rcxpy_says("flash", "game.toml", "--robot", "bob", "--yes", status=1)
    assert blank.brick.firmware is Firmware.LEGO
