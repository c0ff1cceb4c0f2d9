"""A brick driven from the PC: `connect`, `repl`, `calibrate` and `checkup`."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import rcxhost
from rcx import LightSensor, Motor, Port, StopWatch, TouchSensor, battery, display, speaker, task, wait
from rcxc.errors import UserError
from rcxhost.cli import rcxpy
from rcxhost.games.registry import load_roster
from rcxhost.link.towers import Tower
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.world import open_world
from rcxhost.stock import stock_folder

FLOOR = {"white": (686, 730), "patch": (712, 758), "black": (786, 826)}


@pytest.fixture
def brick(monkeypatch, tmp_path):
    air = Air(Timeline())
    wire = VirtualTower(air)
    for module in ("rcxhost.link.towers", "rcxhost.cli.link_options"):
        monkeypatch.setattr(f"{module}.open_tower", lambda *_, **__: Tower(wire, air.timeline, name="secret"))
    monkeypatch.chdir(tmp_path)
    return Brick(air)


def percents(brick):
    return [motor.percent for motor in brick.motors]


def test_calls_act_at_once_and_leaving_stops_the_motors(brick):
    brick.sensors[0].set(700)
    brick.sensors[1].set(60)
    with rcxhost.connect("usb"):
        Motor(Port.A).dc(50)
        Motor(Port.C).dc(-100)
        watch = StopWatch()
        wait(500)
        assert 500 <= watch.time() < 520
        display.number(1.5)
        speaker.beep()
        assert (LightSensor(Port.S1).raw(), TouchSensor(Port.S2).pressed()) == (700, True)
        assert battery.voltage() == pytest.approx(9000, abs=30)
        assert percents(brick) == [50, 0, -100] and brick.display == 1.5 and brick.sensors[0].is_powered
    assert percents(brick) == [0, 0, 0]
    with pytest.raises(SystemExit, match="needs a brick"):
        Motor(Port.A).dc(50)


def test_an_exception_stops_the_motors_and_tasks_say_that_they_cannot_work(brick):
    with pytest.raises(UserError, match="only in a program on the brick"), rcxhost.connect("usb"):
        Motor(Port.B).dc(100)
        task(lambda: None).start()
    assert percents(brick) == [0, 0, 0]


def test_another_firmware_is_named(brick):
    brick.install("lejos")
    with pytest.raises(UserError, match="has leJOS"), rcxhost.connect("usb"):
        pass


def test_the_prompt_stops_the_motors_at_an_error_and_goes_on(brick):
    seen = []
    brick.watch(lambda _: seen.append(percents(brick)[0]))
    lines = "Motor(Port.A).dc(100)\n1 / 0\nprint(LightSensor(Port.S1).raw())\n"
    result = CliRunner().invoke(rcxpy, ["repl", "--port", "usb"], input=lines)
    assert result.exit_code == 0 and "1023" in result.stdout and "motors have been stopped" in result.stderr
    assert 100 in seen and percents(brick) == [0, 0, 0]


def attend(monkeypatch, brick, floor=FLOOR):
    """A builder who does what each prompt says."""

    def ask(prompt):
        if "Run button" in prompt:
            brick.press_run()
        for surface, readings in floor.items():
            if "light sensors over" in prompt and surface in prompt:
                brick.sensors[0].set(readings[0])
                brick.sensors[2].set(readings[1])
        if "Hold the button" in prompt:
            for sensor in brick.sensors[:2]:
                sensor.set(sensor.raw - 100)
        return "n" if "again" in prompt else "y"

    for module in ("attended", "console"):
        monkeypatch.setattr(f"rcxhost.cli.{module}.ask", ask)


@pytest.fixture
def roster(tmp_path):
    shutil.copytree(stock_folder(), tmp_path, dirs_exist_ok=True)
    return tmp_path / "game.toml"


def test_calibration_reaches_the_next_flash_and_a_world_and_leaves_the_roster_alone(
    brick, roster, monkeypatch
):
    attend(monkeypatch, brick)
    before = roster.read_bytes()
    for name in ("bug1", "bug3"):
        result = CliRunner().invoke(rcxpy, ["calibrate", "--robot", name, "--port", "usb"])
        assert result.exit_code == 0, result.output
    assert roster.read_bytes() == before
    blacks = {each.name: each.defines.get("BLACK") for each in load_roster(roster).requests()}
    assert blacks == {"hammer": None, "bug1": 48, "bug2": None, "bug3": 48}
    Path("room.toml").write_text('version = 1\nsize = [1, 1]\nlight.calibration = "game.calibration.toml"\n')
    assert (open_world("room.toml").lighting.white, open_world("room.toml").lighting.black) == (708, 806)


def test_readings_that_will_not_do_are_not_kept(brick, roster, monkeypatch):
    attend(monkeypatch, brick, FLOOR | {"black": (690, 826)})
    result = CliRunner().invoke(rcxpy, ["calibrate", "--port", "usb"])
    assert result.exit_code == 1 and "nothing is kept for bug1" in result.stderr
    assert list(roster.parent.glob("*calibration*")) == []


@pytest.mark.parametrize(
    "firmware", ["lego", "none", pytest.param("lejos", marks=pytest.mark.needs("javac"))]
)
def test_a_checkup_tries_each_device_and_reports_nothing_private(brick, monkeypatch, tmp_path, firmware):
    brick.install(firmware)
    attend(monkeypatch, brick)
    moved = set()
    brick.watch(lambda _: moved.update(n for n, percent in enumerate(percents(brick)) if percent))
    result = CliRunner().invoke(rcxpy, ["checkup", "--port", "usb"])
    assert result.exit_code == 0, result.output
    report = Path("rcx-checkup.txt").read_text()
    assert moved == {0, 1, 2} and "sensor 1: works, from 1023 to 923" in report
    assert "sensor 3: DOES NOT CHANGE" in report and "battery: 8" in report.replace(
        "battery: 9", "battery: 8"
    )
    assert "secret" not in report and str(tmp_path) not in report


def test_a_checkup_that_fails_still_reports_how_far_it_came(brick, monkeypatch):
    attend(monkeypatch, brick)
    brick.switch_off()
    Path("rcx-checkup.txt").write_text("mine")
    assert CliRunner().invoke(rcxpy, ["checkup", "--port", "usb"]).exit_code == 1
    assert "firmware: FAILED" in Path("rcx-checkup-2.txt").read_text()
    assert Path("rcx-checkup.txt").read_text() == "mine"
