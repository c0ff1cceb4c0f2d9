"""Robot programs as Python programmers first write them. Each runs unchanged, or is told what to write."""

from pathlib import Path

import pytest

from rcx import Port
from rcxc.build import check
from rcxc.diagnostics import CompileError
from rcxc.targets import Target
from rcxhost.sim.brick.happenings import MotorChanged, Sent, Tone, Wrote
from rcxhost.testing import Robot

PROGRAMS = Path(__file__).with_name("programs")
READINGS = (700, 860, 1023, 640, 900, 1023, 750, 820, 1023, 400)
ADD_KEYS_AT_RUN_TIME = ("colour_sorter", "elevator", "statistics_logger", "stopwatch_game")
RUNNING = [path for path in sorted(PROGRAMS.glob("*.py")) if path.stem not in ADD_KEYS_AT_RUN_TIME]


@pytest.mark.parametrize("path", RUNNING, ids=lambda path: path.stem)
@pytest.mark.parametrize(
    "name", ["direct", "native", pytest.param("lejos", marks=pytest.mark.needs("javac"))]
)
def test_it_runs_or_names_the_targets_that_would_take_it(path, name):
    target = Target(name)
    try:
        robot = Robot(path, target)
    except CompileError as error:
        assert not target.capabilities.has_floats and "lejos" in error.hint
        return
    for step in range(40):
        robot.set_sensor((Port.S1, Port.S2, Port.S3)[step % 3], READINGS[step % len(READINGS)], at=step / 4)
    robot.advance(10)
    assert any(isinstance(each, MotorChanged | Sent | Tone | Wrote) for each in robot.happenings)


def test_a_pid_loop_with_float_gains(roomy_target):
    robot = Robot(PROGRAMS / "pid_float.py", roomy_target)
    robot.set_sensor(Port.S1, 700)
    robot.run_until(lambda: len(robot.output) >= 2)
    assert robot.output == ["error 3.0 turn 37.56", "error 3.0 turn 13.62"]


@pytest.mark.parametrize("name", ADD_KEYS_AT_RUN_TIME)
def test_keys_that_come_at_run_time_are_refused_with_the_form_to_write(name):
    with pytest.raises(CompileError, match=r"dict\.fromkeys"):
        check(PROGRAMS / f"{name}.py")
