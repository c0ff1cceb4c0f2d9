"""Each bundled world has an example that succeeds in it."""

import math
import runpy
from itertools import pairwise
from pathlib import Path

import pytest

from rcx import Port
from rcxhost.sim.world import bundled_world
from rcxhost.testing import Robot

EXAMPLES = Path(__file__).parents[4] / "examples"


def example(name, world):
    return Robot(EXAMPLES / f"{name}.py", world=world)


def test_the_bumper_roams_the_field():
    robot = example("bumper", "field")
    robot.advance(60)
    assert all(math.dist(one[1:3], later[1:3]) > 0.05 for one, later in pairwise(robot.path[::50]))
    assert len({(x > 1, y > 0.8) for _, x, y, _ in robot.path}) == 4


def test_the_follower_laps_the_line_and_never_leaves_it():
    runpy.run_path(str(EXAMPLES / "test_lap.py"))["test_it_laps_the_track_within_a_minute"]()
    robot = example("line_follower", "line")
    robot.advance(30)
    [track] = bundled_world("line").floor.marks
    assert robot.pose.heading > 340
    assert min(track.area.depth(x, y) for _, x, y, _ in robot.path) > -0.06


def test_the_wrestler_pushes_the_rival_out_and_stays_in():
    robot = example("sumo", "sumo")
    assert robot.run_until(lambda: math.dist(robot.pose_of("rival")[:2], (0.9, 0.9)) > 0.5)
    assert max(math.dist((x, y), (0.9, 0.9)) for _, x, y, _ in robot.path) < 0.5


def test_the_rival_does_not_leave_the_ring_by_itself():
    robot = example("beep", "sumo")
    robot.place(0.1, 0.1)
    assert not robot.run_until(lambda: math.dist(robot.pose_of("rival")[:2], (0.9, 0.9)) > 0.5)


def test_the_maze_is_solved_within_a_minute():
    robot = example("maze", "maze")
    robot.run_to_end()
    [goal] = bundled_world("maze").floor.marks
    assert goal.area.depth(*robot.pose[:2]) > -0.085


@pytest.mark.parametrize("lamp", [None, (1.2, 0.2)])
def test_the_seeker_stops_at_the_lamp_wherever_it_stands(lamp):
    robot = example("light_seeker", "lamp")
    if lamp:
        robot.place(*lamp, name="lamp")
    robot.run_to_end(30)
    assert math.dist(robot.pose[:2], robot.pose_of("lamp")[:2]) < 0.3


def test_the_arm_finds_its_rotation_sensor_on_its_own_motor():
    assert example("arm", "field").run_to_end() == [1, 1]


def test_a_remote_steers_a_car_in_the_same_world():
    remote = example("remote", "field")
    car = Robot(EXAMPLES / "remote_car.py", near=remote, world="field")
    before = car.pose
    remote.press(Port.S1)
    car.advance(1)
    assert car.pose.heading > before.heading + 90
    assert remote.pose_of("remote_car") == car.pose
    with pytest.raises(ValueError, match="share one world"):
        Robot(EXAMPLES / "beep.py", near=remote, world="maze")
