"""Motors and drive bases that go by measure, on bodies in a world."""

import math

import pytest

from rcx import Port
from rcxc.diagnostics import CompileError


@pytest.fixture
def floor(tmp_path):
    (tmp_path / "floor.toml").write_text("version = 1\nsize = [3.0, 3.0]\nstart = [1.0, 2.0, 0]\n")
    return tmp_path / "floor.toml"


@pytest.mark.parametrize(
    ("diameter", "track", "ratio"),
    [(56, 114, 1), (81.6, 140, 1), (81.6, 140, 5), (43, 160, 1)],
)
def test_a_square_ends_near_its_start(start, target, floor, diameter, track, ratio):
    robot = start(
        f"""
        left = Motor(Port.A, gear_ratio={ratio}, rotation_sensor=Port.S1)
        right = Motor(Port.C, gear_ratio={ratio}, rotation_sensor=Port.S3)
        base = DriveBase(left, right, wheel_diameter={diameter}, axle_track={track})
        for _ in range(4):
            base.straight(500)
            base.turn(90)
        print(base.distance(), base.angle())
        """,
        world=floor,
    )
    distance, angle = robot.run_to_end()
    # LEGO's firmware looks at the wheels only a few times a second.
    slack = 1 if target.capabilities.has_floats else 4
    assert math.dist(robot.pose[:2], (1, 2)) < 0.05 * slack
    assert max(x for _, x, _, _ in robot.path) == pytest.approx(1.5, abs=0.04 * slack)
    assert distance == pytest.approx(2000, abs=25 * slack) and angle == pytest.approx(360, abs=10 * slack**2)


def test_without_sensors_it_goes_by_the_time(start, target, floor):
    robot = start(
        """
        base = DriveBase(Motor(Port.A), Motor(Port.C), wheel_diameter=56, axle_track=114)
        base.straight(400)
        base.turn(-90)
        base.reset()
        base.drive(200, 0)
        wait_until(lambda: base.distance() >= 300)
        base.brake()
        wait(300)
        """,
        world=floor,
    )
    robot.run_to_end()
    assert math.dist(robot.pose[:2], (1.4, 2.3)) < 0.1


def test_with_its_sizes_drive_takes_millimetres_and_degrees_a_second(start, floor):
    robot = start("DriveBase(Motor(Port.A), Motor(Port.C), 56, 114).drive(160, 45)\nwait(9000)", world=floor)
    robot.advance(1)
    before, travelled = robot.pose.heading, len(robot.path)
    robot.advance(2)
    path = [point[1:3] for point in robot.path[travelled - 1 :]]
    assert sum(map(math.dist, path, path[1:])) == pytest.approx(0.32, rel=0.2)
    assert before - robot.pose.heading == pytest.approx(90, rel=0.25)


def test_a_motor_turns_to_its_target(start, target, floor):
    robot = start(
        """
        arm = Motor(Port.B, rotation_sensor=RotationSensor(Port.S2))
        arm.run_angle(100, 720)
        print(arm.angle())
        arm.run_angle(-50, 180)
        print(arm.angle())
        arm.reset_angle(90)
        arm.run_target(100, -90, then=Stop.COAST)
        print(arm.angle())
        """,
        world=floor,
    )
    assert robot.run_to_end() == pytest.approx(
        [720, 540, -90], abs=12 if target.capabilities.has_floats else 50
    )


def test_a_motor_runs_until_it_is_held(start):
    robot = start("print(Motor(Port.A, rotation_sensor=Port.S1).run_until_stalled(60))\nwait(500)")
    for step in range(1, 17):
        robot.set_rotation(Port.S1, step, at=0.2 + step / 10)
    robot.advance(1.8)
    assert robot.motor(Port.A).percent > 0
    assert robot.run_until(lambda: robot.printed, 2) and robot.printed == [360]
    assert robot.motor(Port.A).percent == 0


def test_run_time_needs_no_sensor(start):
    robot = start("Motor(Port.A).run_time(-100, 700)\nwait(1000)")
    robot.advance(0.6)
    assert robot.motor(Port.A).percent == -100
    robot.advance(0.3)
    assert robot.motor(Port.A).mode.name == "BRAKE"


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("Motor(Port.A).run_angle(50, 90)", "rotation_sensor=Port.S1"),
        ("DriveBase(Motor(Port.A), Motor(Port.C)).straight(100)", "wheel_diameter=56"),
        ("DriveBase(Motor(Port.A), Motor(Port.C), 0.056, 0.114)", "millimetres"),
    ],
)
def test_what_is_missing_is_named(start, line, hint):
    with pytest.raises(CompileError, match=hint):
        start(line)
