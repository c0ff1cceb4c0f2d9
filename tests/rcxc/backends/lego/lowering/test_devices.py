"""Motors, the display, infrared, and what happens at the start and the end."""

from dataclasses import replace
from itertools import pairwise

import pytest

from rcx import Port
from rcx._ports import MotorMode
from rcxc.artifact import SourceMap
from rcxc.errors import UserError
from rcxc.formats.opcodes import Op
from rcxhost.sim.brick.happenings import MotorChanged
from rcxhost.testing import Robot
from tests.rcxc.backends.lego.running import both_targets, compiled, opcodes, printed, started

MOTOR_OPS = (Op.MOTOR_MODE, Op.MOTOR_DIRECTION, Op.MOTOR_POWER)


@both_targets
def test_reversing_does_not_pause(target):
    robot = started(
        compiled("m = Motor(Port.A)\nwhile True:\n    m.dc(100); wait(500); m.dc(-100); wait(500)", target)
    )
    robot.advance(3)
    changes = [each for each in robot.happenings if isinstance(each, MotorChanged)]
    pauses = [b.time - a.time for a, b in pairwise(changes[1:]) if a.state.mode is MotorMode.BRAKE]
    assert {change.state.mode for change in changes} >= {MotorMode.FORWARD, MotorMode.REVERSE}
    assert max(pauses, default=0) < 0.01


@both_targets
def test_settings_that_hold_are_left_out_and_neighbours_share_a_mask(target):
    source = """
        base = DriveBase(Motor(Port.A), Motor(Port.C))
        base.dc(100, 50); wait(100); base.dc(50, 50); wait(100); base.dc(50, 50); wait(100)
    """
    artifact = compiled(source, target)
    assert sum(op in MOTOR_OPS for op in opcodes(artifact)) == 6  # Forward, two powers, on, a power, brake.
    robot = started(artifact)
    robot.advance(0.08)
    assert (robot.motor(Port.A).power, robot.motor(Port.C).power) == (7, 3)
    robot.advance(0.2)
    assert robot.motor(Port.A) == robot.motor(Port.C) == (MotorMode.FORWARD, 3)


@both_targets
def test_two_wheels_with_computed_powers_start_together(target):
    source = """
        turn = LightSensor(Port.S1).raw() // 32
        Motor(Port.A).dc(60 + turn); Motor(Port.C).dc(60 - turn); wait(500)
    """
    robot = started(compiled(source, target), 960)
    robot.advance(0.3)
    changes = [each for each in robot.happenings if isinstance(each, MotorChanged)]
    assert len({change.time for change in changes if change.state.mode is MotorMode.FORWARD}) == 1
    assert (robot.motor(Port.A).power, robot.motor(Port.C).power) == (6, 2)


def test_a_task_knows_the_state_of_a_motor_that_only_it_drives():
    source = """
        m = Motor(Port.B)
        @task
        def other():
            while True:
                m.dc(100); wait(100); m.dc(50); wait(100); m.dc(-50); wait(100)
        other.start()
    """
    assert opcodes(compiled(source)).count(Op.MOTOR_DIRECTION) == 2


@both_targets
def test_a_motor_that_two_tasks_drive_is_always_set_in_full(target):
    source = """
        m = Motor(Port.B)
        @task
        def other():
            wait(100); m.dc(-30)
        other.start(); m.dc(100); wait(200); m.dc(100); wait(200)
    """
    robot = started(compiled(source, target))
    robot.advance(0.35)
    assert robot.motor(Port.B).percent == 100


@both_targets
@pytest.mark.parametrize(
    ("rest", "end"),
    [
        ("wait(500)", 0.5),
        ("late.start()", 1.0),
        ("late.start(); wait(1500)", 1.5),
        ("late.start(); wait(300); late.stop()", 0.3),
        ("late.start(); wait(600); late.start()", 1.6),
        ("quitter.start()", 0.7),
        ("endless.start(); wait(400); endless.stop()", 0.4),
    ],
)
def test_the_motors_brake_when_the_last_task_ends(target, rest, end):
    source = f"""
        @task
        def late():
            wait(1000)
        @task
        def quitter():
            wait(700); quitter.stop(); wait(700)
        @task
        def endless():
            while True:
                wait(100)
        Motor(Port.A).dc(100)
        {rest}
    """
    robot = started(compiled(source, target))
    robot.advance(end - 0.02)
    assert robot.motor(Port.A).mode is MotorMode.FORWARD
    robot.advance(0.12)
    assert robot.motor(Port.A).mode is MotorMode.BRAKE
    assert not robot.is_running


@both_targets
def test_no_task_sees_half_an_assignment(target):
    source = """
        eye = LightSensor(Port.S1)
        value = 10
        items = [10, 10]
        @task
        def writer():
            global value
            while True:
                value = eye.raw() * 3 + 1
                value = 10 if eye.raw() > 0 else eye.raw() * 100
                value = max(eye.raw(), 10)
                items[eye.raw() - 2] = eye.raw() * 4 - 2
        writer.start()
        wrong = 0
        for _ in range(300):
            wait(random.randrange(2) * 10)
            wrong += value != 10 or items[1] != 10
        writer.stop()
        print(wrong)
    """
    assert printed(source, target, 3) == [0]


@both_targets
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("n = n * 3 // 2 + 1", "n += 1"),
        ("n += eye.raw()", "pass"),
        ("n += eye.raw(); n *= 2", "pass"),
        ("n += eye.raw()", "n += eye.raw()"),
    ],
)
def test_the_display_shows_only_what_was_printed(target, before, after):
    source = f"""
        eye = LightSensor(Port.S1)
        n = 0
        for _ in range(9):
            {before}
            print(n)
            {after}
            wait(50)
    """
    robot = started(compiled(source, target), 4)
    seen = {}
    while robot.is_running:
        robot.advance(0.002)
        seen[robot.display] = None
    assert [value for value in seen if value] == robot.printed


@both_targets
@pytest.mark.parametrize("pause", ["wait(2000)", "wait_until(button.pressed)"])
def test_the_display_is_left_alone_until_the_first_print(target, pause):
    source = f"""
        button = TouchSensor(Port.S1)
        while True:
            {pause}
            print(button.raw())
    """
    robot = started(compiled(source, target))
    robot.advance(1)
    assert robot.display is None
    robot.set_sensor(Port.S1, 20)
    robot.advance(1.5)
    assert robot.display == 20


@both_targets
def test_a_second_run_starts_afresh(target):
    source = """
        count = 0
        print(ir.receive())
        @task
        def other():
            global count
            count += 1
        other.start(); wait(500); print(count)
    """
    robot = started(compiled(source, target))
    robot.send_message(9, at=0.2)
    robot.run_to_end()
    robot.brick.press_run()
    assert robot.run_to_end() == [0, 1, 0, 1]


@both_targets
def test_bricks_draw_different_random_numbers(target):
    artifact = compiled("for _ in range(9):\n    print(random.randint(0, 999))", target)
    first = Robot(artifact)
    second = Robot(artifact, near=first)
    assert first.run_to_end() != second.run_to_end()


@both_targets
def test_a_failed_assert_brakes_buzzes_and_shows_its_line(target):
    artifact = compiled(
        "Motor(Port.A).dc(100)\nassert LightSensor(Port.S1).raw() < 5, 'dark'\nwait(1000)", target
    )
    with pytest.raises(UserError, match=r"robot\.py:3:.*dark"):
        started(artifact).run_to_end()
    robot = started(replace(artifact, source_map=SourceMap()))  # As on a real brick, where nothing watches.
    robot.run_to_end(timeout=0.5)
    assert (robot.display, robot.sounds, robot.motor(Port.A).mode) == (3, [4], MotorMode.BRAKE)
