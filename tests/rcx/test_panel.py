"""The brick's buttons, its display's letters and decimals, the remote control, and stacked sensors."""

from pathlib import Path

import pytest

from rcx import Button, Port
from rcxc.diagnostics import CompileError
from rcxhost.sim.brick.happenings import Shown
from rcxhost.testing import Robot

DRAFTS = Path(__file__).parents[1] / "drafts" / "programs"


@pytest.fixture
def roomy(tmp_path, roomy_target):
    def start(text):
        (tmp_path / "robot.py").write_text(f"from rcx import *\n{text}")
        return Robot(tmp_path / "robot.py", roomy_target)

    return start


def shown(robot):
    return [each.value for each in robot.happenings if isinstance(each, Shown) and each.value is not None]


def test_a_menu_on_the_bricks_own_buttons(roomy_target):
    robot = Robot(DRAFTS / "menu.py", roomy_target)
    robot.set_battery(8400)
    for time, button in ((1, Button.VIEW), (4, Button.PRGM), (5, Button.PRGM), (6, Button.VIEW)):
        robot.press(button, at=time, seconds=0.3)
    robot.advance(7)
    assert shown(robot) == ["BATT", pytest.approx(8.4, abs=0.03), "BATT", "LIGHT", "SPIN"]
    assert robot.motor(Port.A).percent == 100


def test_the_remote_control_drives_a_car(roomy_target):
    robot = Robot(DRAFTS / "lego_remote.py", roomy_target)
    robot.press(Button.A_UP, at=0.5)
    robot.press(Button.C_DOWN, at=0.5, seconds=1)
    robot.advance(1.2)
    assert [robot.motor(port).percent for port in (Port.A, Port.B, Port.C)] == [100, 0, -100]
    robot.advance(0.7)
    assert [robot.motor(port).percent for port in (Port.A, Port.B, Port.C)] == [100, 0, 0]


def test_a_remote_control_that_goes_out_of_sight_is_released(roomy):
    robot = roomy(
        "wait_until(remote.buttons.pressed)\nprint(1)\nwait_until(lambda: not remote.buttons.pressed())"
    )
    robot.send_packet(bytes.fromhex("d2 80 00"), at=0.5)
    assert robot.run_to_end(2) == [1] and 0.65 < robot.now < 0.8


def test_what_is_pressed_is_used_as_a_set(roomy):
    robot = roomy(
        "wait(500)\nkeys = remote.buttons.pressed()\n"
        "print(len(keys), keys == {Button.BEEP, Button.A_UP}, keys == [Button.BEEP], Button.BEEP in keys)\n"
        "for key in keys:\n    print(key.name)\n"
    )
    robot.press(Button.BEEP)
    robot.press(Button.A_UP)
    robot.run_to_end()
    assert robot.output == ["2 True False True", "A_UP", "BEEP"]


def test_every_letter_can_be_read_back_and_a_number_takes_a_texts_place(roomy):
    words = ["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY", "Z-_=?", "E 12"]
    robot = roomy(f"for word in {words}:\n    display.text(word.lower())\n    wait(100)\nprint(7)\nwait(100)")
    robot.run_to_end()
    assert shown(robot) == [*words, 7]


@pytest.mark.parametrize("line", ["buttons.pressed()", "remote.buttons.pressed()", "display.text('HI')"])
def test_legos_firmware_refuses_and_names_the_targets_that_can(tmp_path, line):
    (tmp_path / "robot.py").write_text(f"from rcx import *\n{line}\n")
    with pytest.raises(CompileError, match=r"(?s)robot.py:2.*--target lejos or native"):
        Robot(tmp_path / "robot.py", "direct")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("display.text('a*b')", r"cannot draw '\*'"),
        ("display.text(f'{battery.voltage()}')", "display.number"),
        ("display.number(1, decimals=4)", "three decimals"),
        ("LightSensor(Port.S1)\nprint(TouchSensor(Port.S1).presses())", "cannot count presses"),
        ("print(TouchSensor(Port.S1).pressed())\nLightSensor(Port.S1)", "make both sensors"),
        ("RotationSensor(Port.S1)\nTouchSensor(Port.S1)", "only a touch and a light sensor"),
    ],
)
def test_what_cannot_work_is_explained(tmp_path, line, message):
    (tmp_path / "robot.py").write_text(f"from rcx import *\n{line}\n")
    with pytest.raises(CompileError, match=message):
        Robot(tmp_path / "robot.py", "native")


def test_decimals_on_the_display(start):
    robot = start(
        """
        hub = RCXBrick()
        hub.display.number(TouchSensor(Port.S1).raw(), decimals=2)
        wait(300)
        display.number(3.14159, decimals=1)
        wait(300)
        display.number(-2.5)
        wait(300)
        """
    )
    robot.run_to_end()
    assert shown(robot) == [10.23, 3.1, -2.5]


@pytest.mark.parametrize("order", [("Light", "Touch"), ("Touch", "Light")])
def test_a_touch_sensor_stacked_on_a_light_sensor_is_not_fooled_by_bright_light(start, order):
    robot = start(
        "".join(f"{kind.lower()} = {kind}Sensor(Port.S1)\n" for kind in order)
        + "for _ in range(3):\n    wait(500)\n    print(touch.pressed(), light.reflection())\n"
    )
    for time, raw in ((0, 800), (0.8, 420), (1.35, 60)):
        robot.set_sensor(Port.S1, raw, at=time)
    robot.advance(0.3)
    assert robot.brick.sensors[0].is_powered
    robot.run_to_end()
    assert robot.output == ["False 35", "False 96", "True 100"]
