"""Traced builds: the debugger's variables and lines, the profile, and the events of a run."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from rcxc.build import build
from rcxc.options import Options, Tracing
from rcxhost.cli import rcxpy
from rcxhost.sim.debugger import Debugger
from rcxhost.testing import Robot

PROGRAM = """\
from enum import Enum
from rcx import *
class Mode(Enum):
    SLOW = 1
    FAST = 2
class Pid:
    def __init__(self):
        self.total = 0
    def step(self, change):
        self.total += change
        return self.total // 2
def pause():
    wait(100)
@task
def blink():
    while True:
        pause()
pid, eye, seen, mode = Pid(), LightSensor(Port.S1), [], Mode.SLOW
blink.start()
for turn in range(4):
    error = eye.reflection() - 40
    is_dark = error < 0
    Motor(Port.A).dc(pid.step(error))
    seen.append(turn)
    if turn == 2:
        mode = Mode.FAST
    pause()
blink.stop()
print("turns:", len(seen))
"""
PAIRS = sorted((Path(__file__).parents[3] / "bench/pairs/everyday").glob("*.py"))


@pytest.fixture
def program(tmp_path):
    (tmp_path / "robot.py").write_text(PROGRAM)
    return tmp_path / "robot.py"


def test_variables_have_their_python_names_and_values_and_the_output_is_the_same(program, target):
    robot = Robot(program, target, debug=True)
    assert robot.run_to_end() == [4] and robot.output == ["turns: 4"] and robot.display == 4
    names = ("error", "is_dark", "seen", "pid.total", "change", "step.change", "mode")
    values = [-40, True, [0, 1, 2, 3], -160, -40, -40, "<Mode.FAST: 2>"]
    assert [robot.variable(name) for name in names] == values
    with pytest.raises(NameError, match="did you mean 'error'"):
        robot.variable("eror")


def test_a_robot_without_debug_says_how_to_get_variables(program):
    with pytest.raises(ValueError, match="debug=True"):
        Robot(program).variable("error")


def test_a_breakpoint_stops_once_a_round_and_each_task_has_its_own_line(program, target):
    robot = Robot(build(program, target, options=Options(tracing=Tracing.VARIABLES)))
    debugger = Debugger({(str(program), 23)})
    robot.brick.watch(debugger.watch)
    for turn in range(4):
        assert robot.run_until(lambda: debugger.stopped_at)
        assert (debugger.value_of("turn"), debugger.value_of("seen")) == (turn, list(range(turn)))
        debugger.stopped_at = None
    assert debugger.lines["main"].number == 23 and debugger.lines["blink"].number in (13, 16, 17)
    robot.run_to_end()
    assert debugger.stopped_at is None and debugger.lines == {}


@pytest.mark.parametrize("path", PAIRS, ids=lambda path: path.stem)
def test_tracing_does_not_change_what_a_program_prints(path):
    assert Robot(path, "native", debug=True).run_to_end() == Robot(path, "native").run_to_end()


def test_the_profile_gives_shares_and_the_rate_of_the_plain_build(tmp_path, target):
    (tmp_path / "robot.py").write_text(
        "from rcx import *\nfor n in range(1, 41):\n    wait(150)\n    print(n)\n    wait(50)\n"
    )
    result = CliRunner().invoke(rcxpy, ["run", str(tmp_path / "robot.py"), "--target", target, "--profile"])
    assert result.stdout.split() == [str(n) for n in range(1, 41)]
    shares = {line: float(share) for share, line in re.findall(r"([\d.]+)% .*robot.py:(\d)", result.stderr)}
    assert shares["3"] == pytest.approx(72, abs=6) and shares["5"] == pytest.approx(25, abs=4)
    plain = Robot(tmp_path / "robot.py", target)
    plain.run_to_end()
    rate = 40 / plain.now
    assert float(re.search(r"([\d.]+) rounds a second", result.stderr)[1]) == pytest.approx(rate, rel=0.1)


def test_events_go_to_standard_error_with_their_times(tmp_path):
    (tmp_path / "robot.py").write_text(
        "from rcx import *\nMotor(Port.B).dc(-100)\nwait(1000)\nspeaker.beep(440)\nir.send(7)\nprint(3)\n"
    )
    result = CliRunner().invoke(rcxpy, ["run", str(tmp_path / "robot.py"), "--events"])
    assert result.stdout == "3\n"
    for line in (r"0\.0\d\d s  motor B runs at -100%", r"1\.0\d\d s  speaker plays 440 Hz for 100 ms"):
        assert re.search(line, result.stderr)
    assert "infrared sends message 7" in result.stderr and "display shows 3" in result.stderr
