"""Test your own robot without a brick: `pytest test_bumper.py`."""

from pathlib import Path

from rcx import Port
from rcxhost.testing import Robot


def test_it_backs_off_after_a_bump() -> None:
    robot = Robot(Path(__file__).with_name("bumper.py"))  # Builds it, and presses Run.
    robot.press(Port.S1, at=2.0, seconds=0.1)

    robot.advance(1.9)  # Simulated seconds: this takes no real time.
    assert robot.motor(Port.A).percent == 100

    robot.advance(0.4)
    assert robot.motor(Port.A).percent == -100
    assert robot.motor(Port.C).percent == -100
