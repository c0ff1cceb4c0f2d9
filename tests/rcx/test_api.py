"""The robot API, on built images."""

import subprocess
import sys

import pytest

from rcx import Port
from rcx._ports import MotorMode
from rcxc.errors import UserError


def test_percent_maps_onto_the_eight_levels(start):
    robot = start(
        "motor, backwards = Motor(Port.A), Motor(Port.C, Direction.COUNTERCLOCKWISE)\n"
        "knob = LightSensor(Port.S1)\n"
        "while True:\n    motor.dc(knob.raw() - 500)\n    backwards.dc(knob.raw() - 500)\n"
    )
    levels = {1: 0, 12: 0, 25: 1, 50: 3, 75: 5, 90: 6, 100: 7, 400: 7}
    for percent, level in levels.items():
        for sign, mode, opposite in ((1, "FORWARD", "REVERSE"), (-1, "REVERSE", "FORWARD")):
            robot.set_sensor(Port.S1, 500 + sign * percent)
            robot.advance(0.3)
            assert robot.motor(Port.A) == (MotorMode[mode], level)
            assert robot.motor(Port.C) == (MotorMode[opposite], level)
    robot.set_sensor(Port.S1, 500)
    robot.advance(0.3)
    assert robot.motor(Port.A).mode is MotorMode.COAST


def test_a_drive_base_steers_coasts_and_brakes_at_the_end(start):
    robot = start(
        "base = DriveBase(Motor(Port.A), Motor(Port.C))\n"
        "base.drive(50, 50)\nwait(1000)\nbase.dc(-100, 100)\nwait(1000)\nbase.brake()\nwait(1000)\n"
        "base.stop()\nwait(1000)\nbase.drive(100)\n"
    )
    seen = []
    for step in (0.5, 1, 1, 1, 1):
        robot.advance(step)
        seen.append(tuple(robot.motor(port).mode.name for port in (Port.A, Port.C)))
    assert seen == [
        ("FORWARD", "COAST"),
        ("REVERSE", "FORWARD"),
        ("BRAKE",) * 2,
        ("COAST",) * 2,
        ("BRAKE",) * 2,
    ]


def test_presses_are_counted_while_the_program_sleeps(start):
    robot = start(
        "button = TouchSensor(Port.S2)\nwait(3300)\nprint(button.presses())\nprint(button.pressed())\n"
        "wait(1000)\nprint(button.presses())\nbutton.reset_presses()\nwait(2000)\nprint(button.presses())\n"
    )
    for moment in (1, 2, 3, 5):
        robot.press(Port.S2, at=moment, seconds=0.5)
    assert robot.run_to_end() == [3, 1, 3, 1]


def test_light_rotation_temperature_and_battery(start):
    robot = start(
        "eye, axle, probe = LightSensor(Port.S1), RotationSensor(Port.S2), TemperatureSensor(Port.S3)\n"
        "wait(5000)\nprint(eye.reflection())\nprint(eye.reflection() < 52)\nprint(eye.reflection() < 51)\n"
        "print(axle.steps())\nprint(axle.angle())\naxle.reset_angle()\nwait(20)\nprint(axle.angle())\n"
        "print(probe.raw())\nprint(probe.temperature() - (probe.tenths() + 5) // 10)\n"
        "print((battery.voltage() + 50) // 100)\n"
    )
    robot.set_sensor(Port.S1, 700)
    robot.set_sensor(Port.S3, 600)
    robot.set_battery(8000)
    robot.set_rotation(Port.S2, -8, at=1.0)
    assert robot.run_to_end() == [51, 1, 0, -8, -180, 0, 600, 0, 80]


def test_beeps_block_unless_told_not_to(start):
    robot = start(
        "watch = StopWatch()\nspeaker.beep(440, 3000)\nprint(watch.time() // 200)\n"
        "speaker.beep(LightSensor(Port.S1).raw(), 500, wait=False)\n"
        "print(watch.time() // 200)\nwait(600)\nspeaker.play(3)\n"
    )
    assert robot.run_to_end() == [15, 15]
    robot.advance(1)
    assert [(tone.hertz, round(tone.seconds, 2)) for tone in robot.tones] == [
        (440, 2.55),
        (440, 0.45),
        (1023, 0.5),
    ]
    assert robot.sounds == [3]


def test_the_display_is_not_output(start):
    robot = start("display.number(-42)\nwait(1000)\ndisplay.off()\nprint(7)\nwait(1000)\n")
    robot.advance(0.5)
    assert (robot.display, robot.printed) == (-42, [])
    robot.advance(1)
    assert (robot.display, robot.printed) == (7, [7])


def test_infrared(start):
    robot = start(
        "wait(500)\nprint(ir.receive())\nprint(ir.receive())\nwait_until(ir.available)\nn = ir.receive()\n"
        "for i in range(3):\n    ir.send(n + i)\nir.send_packet(n)\nir.send_packet(1, 2, 3, 4, 255)\n"
    )
    robot.send_message(1, at=0.1)
    robot.send_message(200, at=0.3)
    robot.send_message(9, at=1.0)
    assert robot.run_to_end() == [200, 0]
    assert [packet.hex() for packet in robot.packets] == ["f709", "f70a", "f70b", "4109", "f501020304ff"]


@pytest.mark.hours
def test_waiting_with_a_timeout(start):
    robot = start(
        "button, watch = TouchSensor(Port.S1), StopWatch()\n"
        "print(wait_until(button.pressed, timeout=1100))\nprint(watch.seconds())\n"
        "print(wait_until(button.pressed, timeout=5000))\nprint(watch.seconds())\n"
        "print(wait_until(lambda: not button.pressed(), 400_000))\nprint(watch.seconds() // 2)\n"
    )
    robot.press(Port.S1, at=2.5)
    assert robot.run_to_end(500) == [0, 1, 1, 2, 0, 201]


@pytest.mark.hours
def test_time_stays_right_when_the_clocks_wrap(start):
    robot = start(
        "watch, button = StopWatch(), TouchSensor(Port.S1)\nwait(327_000)\nprint(min(watch.time(), 32767))\n"
        "watch.reset()\nwait_until(button.pressed, 2050)\nprint(watch.time() // 200)\n"
        "wait(60 * 60_000)\nprint(min(watch.time(), 32767))\nprint(watch.seconds())\n"
    )
    assert robot.run_to_end(4000) == [32767, 10, 32767, 3602]


@pytest.mark.hours
def test_a_helper_may_wait_for_minutes(start):
    robot = start(
        "def pause(minutes):\n    wait(minutes * 60 * 1000)\n    print(minutes)\n"
        "watch = StopWatch()\npause(2)\npause(0)\nprint((watch.seconds() + 1) // 2)\n"
    )
    assert robot.run_to_end(200) == [2, 0, 60]


def test_a_paused_watch_holds_its_time(start):
    robot = start(
        "watch = StopWatch()\nwait(1100)\nwatch.pause()\nwait(5000)\nprint(watch.time() // 500)\n"
        "watch.resume()\nwait(1100)\nprint(watch.time() // 500)\n"
        "wait(40_000)\nprint(min(watch.time(), 32767))\nprint(watch.seconds())\n"
    )
    assert robot.run_to_end() == [2, 4, 32767, 42]


def test_tasks_restart_stop_and_say_whether_they_run(start):
    robot = start(
        "@task\ndef count():\n    for i in range(3):\n        print(i)\n        wait(1000)\n"
        "print(count.running())\ncount.start()\nwait(1500)\ncount.start()\n"
        "wait(500)\nprint(count.running() + 10)\n"
        "count.stop()\nprint(count.running() + 20)\nwait(2000)\ncount.start()\n"
        "wait_until(lambda: not count.running())\nprint(99)\n"
    )
    assert robot.run_to_end() == [0, 0, 1, 0, 11, 20, 0, 1, 2, 99]


def one_of(lines):
    """One program for many cases, since each build for leJOS costs a javac run. S2 picks the case."""
    cases = "".join(f"    case {number}: {line}\n" for number, line in enumerate(lines))
    return f"n = LightSensor(Port.S1).raw()\nprint(n)\nmatch LightSensor(Port.S2).raw():\n{cases}"


def start_case(start, text, number):
    robot = start(text)
    robot.set_sensor(Port.S1, 3)
    robot.set_sensor(Port.S2, number)
    return robot


DRAWS = {
    "random.randint(-2, 2)": range(-2, 3),
    "random.randint(n - 5, n - 2)": range(-2, 2),
    "random.randrange(n)": range(3),
    "random.randrange(10, 0, -n)": range(10, 0, -3),
    "random.randrange(-32768, 32767, 30000)": range(-32768, 32767, 30000),
    "random.randint(-32768, 32767) >> 14": range(-2, 2),
    "random.randint(0, 32767) & 3": range(4),
    "random.choice((5, 7, n))": (5, 7, 3),
    "random.choice(((1, 2), (3, 4)))[1]": (2, 4),
}


def test_random_keeps_cpythons_ranges(start):
    text = one_of(f"\n        for _ in range(80): print({draw})" for draw in DRAWS)
    drawn = {draw: set(start_case(start, text, n).run_to_end()[1:]) for n, draw in enumerate(DRAWS)}
    assert drawn == {draw: set(expected) for draw, expected in DRAWS.items()}


def test_random_differs_between_bricks_unless_seeded(start):
    text = "for _ in range(2):\n for _ in range(5):\n  print(random.randrange(1000))\n random.seed(7)\n"
    first = start(text)
    second = start(text, near=first)
    ours, theirs = first.run_to_end(), second.run_to_end()
    assert ours[:5] != theirs[:5]
    assert ours[5:] == theirs[5:]


FAULTS = {
    "print(10 // (n - 3))": "division by zero",
    "print(10 % (n - 3))": "division by zero",
    "print([1, 2, n][n])": "index out of range: the index is 3, and the length is 3",
    "print((1, 2, 3)[-n - 1])": "the index is -4, and the length is 3",
    "(Motor(Port.A), Motor(Port.B))[n].stop()": "the index is 3, and the length is 2",
    "(Motor(Port.A), Motor(Port.B))[n - 9].stop()": "the index is -6, and the length is 2",
    "items = [0] * 5; items[n * 10_922] = n; print(items[n])": "the index is 32766, and the length is 5",
    "print(((1, 2), (3, 4, 5))[n & 1][n])": "the index is 3, and the length is 3",
    "print(tuple(range(300))[n * 100])": "the index is 300, and the length is 300",
    "print(tuple(range(300))[n - 1003])": "the index is -1000, and the length is 300",
    "print(1 << (2 - n))": "negative shift",
    "assert n > 3, 'too dark'": "too dark",
    "print(random.randint(n, 1))": "empty range",
}


def test_a_fault_names_its_line(start):
    for number, words in enumerate(FAULTS.values()):
        robot = start_case(start, one_of(FAULTS), number)
        with pytest.raises(UserError, match=rf"robot\.py:{6 + number}:\d+: error: .*{words}"):
            robot.run_to_end()
        assert robot.printed == [3]


def test_plain_python_says_what_to_run_instead(tmp_path):
    (tmp_path / "go.py").write_text("from rcx import Motor, Port\nMotor(Port.A).dc(50)\n", encoding="utf-8")
    result = subprocess.run([sys.executable, "go.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "rcxpy run go.py" in result.stderr
    assert "Traceback" not in result.stderr
