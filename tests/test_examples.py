"""Each example does what it says, on every target."""

import runpy
from pathlib import Path

import pytest

from rcx import Port
from rcxc.build import Request, build_all
from rcxhost.testing import Robot

EXAMPLES = Path(__file__).parents[1] / "examples"
PROGRAMS = sorted(
    path for path in EXAMPLES.glob("*.py") if path.stem not in ("orders", "test_bumper", "test_lap")
)


@pytest.fixture(scope="module")
def images(target):
    return {artifact.name: artifact for artifact in build_all([Request(path, target) for path in PROGRAMS])}


def wheels(robot):
    return robot.motor(Port.A).percent, robot.motor(Port.C).percent


def after(robot, seconds, look=wheels):
    robot.advance(seconds)
    return look(robot)


def test_none_has_a_warning(images):
    assert [str(warning) for artifact in images.values() for warning in artifact.warnings] == []


def test_beep_and_tune(images):
    beep, tune = Robot(images["beep"]), Robot(images["tune"])
    assert beep.run_to_end() == [3, 2, 1]
    assert [tone.hertz for tone in beep.tones] == [440, 440, 440, 880]
    tune.run_to_end()
    assert [(tone.hertz, tone.seconds) for tone in tune.tones[-3:]] == [(587, 0.2), (784, 0.4), (523, 0.4)]


def test_square(images):
    robot = Robot(images["square"])
    assert [after(robot, seconds) for seconds in (1, 0.9, 1, 10)] == [(75, 75), (75, -75), (75, 75), (0, 0)]


def test_bumper(images):
    robot = Robot(images["bumper"])
    robot.press(Port.S1, at=2, seconds=0.1)
    assert [after(robot, seconds) for seconds in (2.3, 0.5, 1)] == [(-100, -100), (100, -100), (100, 100)]


def test_the_example_of_a_test():
    runpy.run_path(str(EXAMPLES / "test_bumper.py"))["test_it_backs_off_after_a_bump"]()


def test_line_follower(images):
    robot = Robot(images["line_follower"])
    robot.set_sensor(Port.S1, 720)
    left, right = after(robot, 1)
    assert left > right
    robot.set_sensor(Port.S1, 810)
    left, right = after(robot, 1)
    assert left < right


def test_two_tasks(images):
    robot = Robot(images["two_tasks"])
    lamp = [
        after(robot, seconds, lambda robot: robot.motor(Port.B).percent) for seconds in (0.15, 0.28, 0.25)
    ]
    assert (lamp, wheels(robot)[0]) == ([100, 0, 100], 100)
    robot.run_to_end(timeout=3)


def test_reaction_timer(images):
    robot = Robot(images["reaction_timer"])
    assert robot.run_until(lambda: robot.tones, timeout=4)
    robot.press(Port.S1, at=robot.tones[0].time + 0.3)
    [time] = robot.run_to_end()
    assert 250 <= time <= 350


def test_arm(images):
    robot = Robot(images["arm"])
    robot.set_rotation(Port.S1, 4, at=1)
    assert robot.run_to_end() == [1, 0]


def test_two_bricks_talking(images):
    remote = Robot(images["remote"])
    car = Robot(images["remote_car"], near=remote)
    remote.press(Port.S1, at=1)
    remote.press(Port.S3, at=2)
    assert [after(car, seconds) for seconds in (0.9, 1, 1)] == [(0, 0), (-100, 100), (100, 100)]
    remote.brick.switch_off()
    assert after(car, 1) == (0, 0)


def test_datalog(images):
    robot = Robot(images["datalog"])
    robot.set_sensor(Port.S1, 773)
    robot.set_sensor(Port.S1, 523, at=1.7)
    assert robot.run_to_end() == [40, 40, 50, 60, 70, *[80] * 25]


def test_barrier(images):
    robot = Robot(images["barrier"])
    robot.press(Port.S1, at=1, seconds=0.2)
    assert [after(robot, seconds)[0] for seconds in (0.9, 0.7, 2, 2.1, 2)] == [0, 50, 0, -50, 0]
