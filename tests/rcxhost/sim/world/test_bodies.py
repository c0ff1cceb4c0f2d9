"""Bodies, sensors and things, as a program meets them."""

import math

import pytest

from rcx import Port
from rcxc.errors import UserError
from rcxc.ir.primitives import Device
from rcxhost.sim.world.fitting import fit
from rcxhost.sim.world.plan import BodyPlan, EncoderMount
from rcxhost.testing import Robot

START = "start = [0.5, 0.75, 0]\n"
DRIVE = "Motor(Port.A).dc(100)\nMotor(Port.C).dc(100)\n"
ON_AND_ON = DRIVE + "wait(60000)\n"


def readings(robot_in, kind, ports, world, before=""):
    sensors = "".join(f"s{port} = {kind}(Port.S{port})\n" for port in ports)
    prints = "".join(f"print(s{port}.raw())\n" for port in ports)
    return robot_in(f"{sensors}{before}wait(100)\n{prints}", world).run_to_end()


@pytest.mark.parametrize("ports", [(1, 2), (2, 3), (1, 3), (1, 2, 3)])
def test_the_lowest_port_looks_down_on_the_left(robot_in, ports):
    black_on_the_left = START + "[[patch]]\nat = [0.6, 0.87]\nsize = [0.4, 0.2]"
    expected = [760] + [686] * (len(ports) - 1)
    assert readings(robot_in, "LightSensor", ports, black_on_the_left) == pytest.approx(expected, abs=5)


@pytest.mark.parametrize(
    ("ports", "post_y", "pressed"),
    [
        ((1,), 0.75, [1]),
        ((1, 3), 0.85, [1]),
        ((1, 3), 0.65, [3]),
        ((1, 3), 0.75, [1, 3]),
        ((1, 2, 3), 0.75, [2]),
    ],
)
def test_bumpers_share_the_front(robot_in, ports, post_y, pressed):
    sensors = "".join(f"TouchSensor(Port.S{port})\n" for port in ports)
    robot = robot_in(sensors + ON_AND_ON, START + f"[[obstacle]]\nat = [0.7, {post_y}]\nradius = 0.08")
    assert robot.run_until(lambda: any(sensor.raw < 500 for sensor in robot.brick.sensors), 2)
    assert [port for port in ports if robot.brick.sensors[port - 1].raw < 500] == pressed


def test_a_front_bumper_does_not_feel_a_wall_behind(robot_in):
    backwards = DRIVE.replace("100", "-100") + "wait(3000)\n"
    assert readings(robot_in, "TouchSensor", [1], START, backwards) == [1023]
    assert readings(robot_in, "TouchSensor", [2], START, backwards) == [60]  # The bug's goes all round.


@pytest.mark.parametrize(("heading", "power", "raw"), [(180, 100, 300), (0, -100, 600)])
def test_bumpers_on_one_port_are_told_apart(robot_in, heading, power, raw):
    world = f"""
    start = [0.2, 0.75, {heading}]
    body.sensor = [
      {{ kind = "touch", port = "S1", arc = 120, raw = 300 }},
      {{ kind = "touch", port = "S1", facing = 180, arc = 120, raw = 600 }},
    ]"""
    assert readings(
        robot_in, "TouchSensor", [1], world, DRIVE.replace("100", str(power)) + "wait(1000)\n"
    ) == [raw]


def test_a_bumper_stacked_on_a_light_sensor_overrules_it(robot_in):
    world = START + 'body.sensor = [{ kind = "light", port = "S1" }, { kind = "touch", port = "S1" }]'
    program = f"eye = LightSensor(Port.S1)\n{DRIVE}wait(100)\nprint(eye.raw())\nwait(7000)\nprint(eye.raw())"
    assert robot_in(program, world).run_to_end() == pytest.approx([686, 58], abs=5)


@pytest.mark.parametrize(
    ("body", "speed", "diameter"),
    [("", 0.25, 0.0816), ("gearing = 10", 0.125, 0.0816), ("wheel_diameter = 0.04\ngearing = 2", 0.29, 0.04)],
)
def test_wheels_and_gears_set_the_speed_and_rotation_sensors_count_it(robot_in, body, speed, diameter):
    sensors = "left, right = RotationSensor(Port.S1), RotationSensor(Port.S3)\n"
    robot = robot_in(
        f"{sensors}{DRIVE}wait(4000)\nprint(left.steps() + right.steps())", f"{START}[body]\n{body}"
    )
    [steps] = robot.run_to_end()
    distance = math.dist(robot.pose[:2], (0.5, 0.75))
    assert distance == pytest.approx(4 * speed, rel=0.12)
    assert steps / 32 * math.pi * diameter == pytest.approx(distance, rel=0.03)


def test_a_stalled_wheel_stops_counting(robot_in):
    program = f"axle = RotationSensor(Port.S1)\n{DRIVE}for _ in range(2):\n wait(1500)\n print(axle.steps())"
    first, second = robot_in(program, "start = [1.8, 0.75, 0]").run_to_end()
    assert 5 < first <= second < first + 2


def test_motors_are_mounted_as_the_program_says(robot_in):
    wheels = "Motor(Port.B, Direction.COUNTERCLOCKWISE), Motor(Port.A)"
    robot = robot_in(f"DriveBase({wheels}).drive(80, turn=10)\nwait(2000)", START)
    robot.run_to_end()
    assert robot.pose.x > 0.8
    assert -60 < robot.pose.heading < -10


def test_declared_wheels_and_encoders_shape_the_body():
    devices = [Device("sensor", (0, 4)), Device("encoder", (0, 4, 3)), Device("wheels", (56, 200))]
    chassis = fit(devices, BodyPlan())
    assert (chassis.wheel_diameter, chassis.track, chassis.radius) == (0.056, 0.2, 0.1)
    assert chassis.sensors == (EncoderMount(0, 2, 3),)


@pytest.mark.parametrize("shape", ["radius = 0.04", "size = [0.1, 0.2]"])
@pytest.mark.parametrize(("mass", "moves"), [(0.1, True), (2, False)])
def test_a_light_thing_is_pushed_and_then_lies_still(robot_in, shape, mass, moves):
    robot = robot_in(DRIVE + "wait(2500)", START + f"[[thing]]\nat = [0.8, 0.75]\n{shape}\nmass = {mass}")
    robot.advance(3)
    pushed_to = robot.pose_of("thing 1")
    robot.advance(3)
    assert robot.pose_of("thing 1") == pytest.approx(pushed_to, abs=1e-6)
    assert pushed_to.x > 0.9 if moves else pushed_to.x < 0.81


@pytest.mark.parametrize(
    ("world", "x"), [("", 1.915), ("[[wall]]\npoints = [[1, 0], [1, 1.5]]\nwidth = 0.01", 0.91)]
)
def test_walls_stop_a_robot(robot_in, world, x):
    robot = robot_in(ON_AND_ON, START + world)
    robot.advance(8)
    assert robot.pose.x == pytest.approx(x, abs=0.005)


def test_without_a_fence_a_robot_drives_off(robot_in):
    robot = robot_in(ON_AND_ON, START + "fence = false")
    robot.advance(9)
    assert robot.pose.x > 2.2


def test_a_sensor_that_looks_ahead_sees_lamps_in_front_and_in_sight(robot_in):
    def sees(more):
        [raw] = readings(robot_in, "LightSensor", [1], f'{START}light.lux = 25\nbody.look = "ahead"\n{more}')
        return raw

    near, far, aside, behind = (
        sees(f"[[lamp]]\nat = {at}") for at in ([1, 0.75], [1.9, 0.75], [0.9, 1.1], [0.1, 0.75])
    )
    hidden = sees("[[lamp]]\nat = [1, 0.75]\n[[obstacle]]\nat = [0.8, 0.75]\nradius = 0.03")
    carried = sees('[[robot]]\nprogram = "mine.py"\nstart = [1, 0.75]\nbody.lamp = 100')
    assert near + 30 < min(far, aside) <= max(far, aside) < behind - 30
    assert [behind, hidden, carried] == pytest.approx([768, 768, near], abs=4)


def test_the_users_own_readings_light_the_floor(robot_in):
    world = f"""{START}light = {{ white = 600, black = 900 }}
    patch = [{{ at = [0.57, 0.79], radius = 0.02 }}, {{ at = [0.57, 0.71], radius = 0.02, raw = 700 }}]"""
    assert readings(robot_in, "LightSensor", [1, 2, 3], world) == pytest.approx([900, 600, 700], abs=5)


def test_a_held_port_overrules_the_body_until_it_is_released(robot_in):
    robot = robot_in("eye = LightSensor(Port.S1)\nfor _ in range(2):\n wait(1000)\n print(eye.raw())", START)
    robot.set_sensor(Port.S1, 300)
    robot.release(Port.S1, at=1.5)
    assert robot.run_to_end() == pytest.approx([300, 686], abs=5)


def test_another_robots_fault_is_raised(robot_in, tmp_path):
    (tmp_path / "other.py").write_text(
        "from rcx import battery\nassert battery.voltage() < 0\n", encoding="utf-8"
    )
    with pytest.raises(UserError, match=r"other\.py:2"):
        robot_in(ON_AND_ON, '[[robot]]\nprogram = "other.py"').advance(1)


def test_things_are_carried_by_name(robot_in):
    robot = robot_in("wait(1)", '[[thing]]\nname = "crate"\nat = [0.2, 0.2]\nsize = [0.06, 0.08]')
    robot.place(1, 1, 45)
    robot.place(9, 0.3, 90, name="crate")
    assert (robot.pose, robot.pose_of("crate")) == (pytest.approx((1, 1, 45)), pytest.approx((1.95, 0.3, 90)))
    with pytest.raises(UserError, match="did you mean 'crate'"):
        robot.pose_of("crat")


def test_a_robot_with_no_world_has_no_pose(tmp_path):
    (tmp_path / "mine.py").write_text("print(1)", encoding="utf-8")
    with pytest.raises(ValueError, match="give it a world"):
        _ = Robot(tmp_path / "mine.py").pose
