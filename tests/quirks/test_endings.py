"""How programs end: by their own code, with their last number in view and their last sound heard."""

from dataclasses import replace

import pytest

from rcx import Port
from rcxc.artifact import SourceMap
from rcxhost.flash import flash_program
from rcxhost.link.towers import Tower
from rcxhost.platforms import PLATFORMS
from rcxhost.sim import VirtualTower
from rcxhost.sim.brick.happenings import BRAKING, Ended, Started
from tests.rcxc.backends.lejos.java_images import link_java
from tests.rcxhost.sim.desk import Desk, image_of

REFRESH = 0.3  # LEGO's firmware draws the display only so often.


def bare(artifact):
    """As a download leaves it."""
    return replace(artifact, source_map=SourceMap())


def shows_for_five_seconds(robot, number):
    seen = []
    for seconds in (REFRESH, 4.9 - REFRESH, 1.2):
        robot.advance(seconds)
        seen.append((robot.display, robot.is_running))
    return seen == [(number, False), (number, False), (None, False)]


def count(robot, kind):
    return sum(isinstance(happening, kind) for happening in robot.happenings)


def test_a_task_that_is_restarted_inside_a_sub_ends_at_its_end(platform):
    robot = platform.start("stale_return.py")
    robot.advance(6.5)
    assert robot.printed == [1]


def test_a_program_does_not_end_in_another_slot(model):
    desk = Desk()
    for slot, name in enumerate(("stale_return_slot1.py", "stale_return_slot2.py")):
        desk.brick.load(model.build(name), slot)
    desk.brick.sensors[0].set(0)
    if PLATFORMS[model.target].slots > 1:
        for command in ("9100", "7100", "9101"):
            desk.ask(command)
    desk.brick.press_run()
    desk.timeline.sleep(2)
    assert (desk.brick.fault, desk.brick.is_running) == (None, False)


def test_the_model_keeps_a_return_address_as_the_firmware_does():
    # Until variable 0 is set, call a sub that waits, and then log. After that, return.
    image = image_of("85c20000000002 f6 1700 620000", subs=["43026400"])
    desk = Desk(program=image)
    desk.ask("7100")
    desk.ask("1400020700")
    desk.ask("7100")
    assert desk.printed == [7]


@pytest.mark.parametrize(
    "program",
    [
        "display_after_end.py",
        "display.number(42)",
        "@task\ndef late():\n    wait(100)\nlate.start()\nprint(42)",
        "@task\ndef own():\n    print(42)\n    own.stop()\n    print(1)\nown.start()",
        "@task\ndef late():\n    wait(100)\n    print(42)\nlate.start()\nMotor(Port.A).dc(50)",
    ],
    ids=["print", "show", "tasks", "stop", "motor"],
)
def test_the_last_number_stays_after_the_end(platform, program):
    robot = platform.start(bare(platform.build(program)))
    robot.run_to_end(1)
    assert robot.motor(Port.A).percent == 0
    assert shows_for_five_seconds(robot, 42)
    assert (count(robot, Started), count(robot, Ended)) == (1, 1)


def test_a_task_that_has_ended_can_be_started_again(platform):
    robot = platform.start("@task\ndef job():\n    print(1)\njob.start()\nwait(200)\njob.start()")
    assert robot.run_to_end(1) == [1, 1]


def test_run_starts_a_program_whose_number_still_shows(platform):
    robot = platform.start("display_after_end.py")
    robot.run_to_end()
    robot.advance(1)
    robot.brick.press_run()
    assert robot.run_to_end(2) == [42, 42]


def test_a_brick_takes_a_download_while_the_number_shows(platform):
    robot = platform.start("display_after_end.py")
    robot.run_to_end()
    air = robot.brick.infrared.air
    flash_program(Tower(VirtualTower(air), air.timeline), platform.build("print(7)"))
    robot.brick.press_run()
    assert robot.run_to_end(2) == [42, 7]


def test_the_last_sounds_are_heard_to_their_end(platform):
    robot = platform.start("""
        Motor(Port.A).dc(50)
        speaker.beep(440, 600, wait=False)
        speaker.play(3)
    """)
    robot.run_to_end(0.1)
    assert robot.motor(Port.A) == BRAKING
    robot.advance(1.3)
    assert robot.sounds[-1:] == [3]
    assert robot.brick.is_sounding


def test_a_lone_sound_is_not_cut_off(platform):
    robot = platform.start("last_sound.py")
    robot.run_to_end(0.1)
    robot.advance(0.7)
    assert robot.sounds[-1:] == [3]
    assert robot.brick.is_sounding


FAILING = """
    def check(n):
        for step in range(3):
            speaker.beep(400 + n, 10)
            speaker.beep(500 + step, 10)
        assert n != ir.receive() + {bad}
    @task
    def counter():
        for n in range(100, 30000):
            Motor(Port.B).dc(50)
            display.number(n)
    @task
    def other():
        for n in range(10, 20):
            check(n)
    counter.start()
    other.start()
    for n in range(10):
        check(n)
"""


@pytest.mark.parametrize(
    ("program", "line"),
    [
        ("Motor(Port.B).dc(50)\nassert ir.receive()\nassert ir.receive()", 3),
        (FAILING.format(bad=1), 6),
        (FAILING.format(bad=11), 6),
    ],
    ids=["alone", "top-level", "task"],
)
def test_the_line_of_a_failure_can_be_read(platform, program, line):
    robot = platform.start(bare(platform.build(program)))
    timeline = robot.brick.infrared.air.timeline
    assert timeline.run_until(3, lambda: 4 in robot.sounds)
    for seconds in (REFRESH, 4.4):
        timeline.sleep(seconds)
        assert (robot.display, robot.motor(Port.B)) == (line, BRAKING)
    timeline.sleep(1)
    assert not robot.is_running


def test_the_model_of_legos_firmware_wipes_the_display_at_the_end():
    desk = Desk(program=image_of("e50000022a00"))
    desk.ask("7100")
    assert desk.brick.display is None


@pytest.mark.needs("javac")
def test_the_model_of_lejos_cuts_a_sound_at_the_end():
    image = link_java("""class Main {
        static native void call(short address, short a, short b);
        public static void main(String[] args) { call((short) 0x299a, (short) 0x4004, (short) 3); }
    }""")
    desk = Desk("lejos", image)
    desk.brick.press_run()
    desk.timeline.sleep(0.1)
    assert not desk.brick.is_sounding
