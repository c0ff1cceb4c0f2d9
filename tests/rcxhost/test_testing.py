"""The API with which users test their own robots."""

import pytest

from rcx import Port
from rcxc.errors import UserError
from rcxhost.testing import Robot

BUMPER = """
from typing import Final
from rcx import Motor, Port, RotationSensor, TouchSensor, battery, display, ir, speaker, wait, wait_until

PITCH: Final = 440
motor, bumper, axle = Motor(Port.A), TouchSensor(Port.S1), RotationSensor(Port.S3)
motor.dc(50)
wait_until(bumper.pressed)
motor.dc(-100)
speaker.beep(PITCH, 200)
speaker.play(3)
wait_until(ir.available)
message = ir.receive()
ir.send(message + 1)
ir.send_packet(1, 2)
print(axle.steps())
print(battery.voltage() // 100)
display.number(77)
wait(1000)
print(100 // (message - 9))
"""


@pytest.fixture(scope="module")
def bumper(tmp_path_factory):
    path = tmp_path_factory.mktemp("robot") / "bumper.py"
    path.write_text(BUMPER, encoding="utf-8")
    return path


def test_a_whole_story(bumper, target):
    robot = Robot(bumper, target, {"PITCH": 880})
    robot.set_battery(7550)
    robot.press(Port.S1, at=2.0, seconds=0.1)
    robot.set_rotation(Port.S3, -20, at=3.0)
    robot.send_message(7, at=5.0)
    robot.advance(1.9)
    assert robot.motor(Port.A).percent == 50
    assert robot.run_until(lambda: robot.motor(Port.A).percent == -100, timeout=1)
    assert 2.0 < robot.now < 2.15
    assert not robot.run_until(lambda: robot.printed, timeout=1)
    assert [(tone.hertz, tone.seconds) for tone in robot.tones] == [(880, 0.2)]
    assert robot.run_until(lambda: robot.display == 77)
    assert robot.run_to_end() == [-20, 75, -50]
    assert (robot.sounds, robot.messages, robot.packets[1]) == ([3], [8], b"\xe2\x01\x02")
    assert robot.bytecodes > 100 or target == "native"
    assert robot.motor(Port.A).percent == 0


def test_a_fault_is_raised_with_its_line(bumper, target):
    robot = Robot(bumper, target, {"PITCH": 880})
    robot.press(Port.S1)
    robot.send_message(9, at=1.0)
    with pytest.raises(UserError, match=r"bumper.py:20:\d+: error: division by zero"):
        robot.advance(10)
    assert len(robot.printed) == 2


def test_robots_that_are_near_hear_each_other(bumper, tmp_path):
    (tmp_path / "talker.py").write_text("from rcx import ir, wait\nwait(900)\nir.send(4)\n", encoding="utf-8")
    robot = Robot(bumper)
    robot.press(Port.S1)
    talker = Robot(tmp_path / "talker.py", near=robot)
    talker.advance(2)
    assert (robot.messages, robot.now) == ([5], 2)


def test_an_edited_program_is_built_again(tmp_path):
    (tmp_path / "main.py").write_text("from other import N\nprint(N)\n", encoding="utf-8")
    for number in (1, 2):
        (tmp_path / "other.py").write_text(f"N = {number}\n", encoding="utf-8")
        assert Robot(tmp_path / "main.py").run_to_end() == [number]


def test_mistakes_in_a_test_are_explained(bumper):
    robot = Robot(bumper)
    with pytest.raises(TimeoutError, match="still runs after 5 s"):
        robot.run_to_end(5)
    for mistake, message in (
        (lambda: robot.press(Port.A), "not a sensor's port"),
        (lambda: robot.motor(Port.S1), "not a motor's port"),
        (lambda: robot.set_sensor(Port.S1, 1024), "0-1023"),
        (lambda: robot.press(Port.S1, at=2), "has already passed"),
    ):
        with pytest.raises(ValueError, match=message):
            mistake()
