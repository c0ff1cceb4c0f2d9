"""Waits, tones and stopwatches, also across the wraps of the brick's timers."""

from itertools import pairwise

import pytest

from rcx import Port
from rcxc.formats.opcodes import Op
from rcxhost.sim.brick.happenings import Printed
from tests.rcxc.backends.lego.running import both_targets, compiled, opcodes, printed, started

HOURS = 3600


def print_times(robot, timeout=HOURS):
    robot.run_to_end(timeout)
    times = [each.time for each in robot.happenings if isinstance(each, Printed)]
    return [later - earlier for earlier, later in pairwise(times)]


@both_targets
def test_waits_are_rounded_and_may_outlast_the_power_down_time(target):
    source = """
        n = LightSensor(Port.S1).raw()
        print(0); wait(1234); print(0); wait(n); print(0); wait(-n); print(0); wait(n + 32000); print(0)
        wait(400_000); print(0); wait(20 * 60_000); print(0)
    """
    expected = [1.234, 0.767, 0, 32.767, 400, 1200]
    assert print_times(started(compiled(source, target), 767)) == pytest.approx(expected, abs=0.05)


@both_targets
@pytest.mark.parametrize("length", [10, 370, 1000])
def test_a_tone_may_have_a_variable_pitch_and_length(target, length):
    robot = started(compiled("n = LightSensor(Port.S1).raw()\nspeaker.beep(n + 400, n)", target), length)
    robot.run_to_end()
    assert {tone.hertz for tone in robot.tones} == {length + 400}
    assert sum(tone.seconds for tone in robot.tones) == pytest.approx(length / 1000)


@both_targets
def test_a_note_from_a_table_is_one_tone(target):
    source = "for hertz, time in ((262, 150), (294, 700), (330, 150)) * 4:\n    speaker.beep(hertz, time)"
    robot = started(compiled(source, target))
    robot.run_to_end()
    assert [(t.hertz, round(t.seconds * 1000)) for t in robot.tones] == [
        (262, 150),
        (294, 700),
        (330, 150),
    ] * 4


@both_targets
@pytest.mark.parametrize(
    "seconds", [1, 32, 33, 130, 327, 328, 330, 656, 3277, 3280, 20000, 32767, 32900, 40000]
)
def test_a_stopwatch_is_right_after_any_time(target, seconds):
    source = f"""
        wait(50_300)
        watch, limit = StopWatch(), StopWatch()
        wait({seconds}_400)
        print(watch.time()); print(watch.seconds()); print(limit.time() > 5000); print(watch.time() < 20_000)
    """
    time, *rest = printed(source, target, timeout=12 * HOURS)
    assert time == pytest.approx(min(seconds * 1000 + 400, 32767), abs=60)
    assert rest == [min(seconds, 32767), seconds >= 5, seconds < 20]


@both_targets
def test_timeouts_are_exact_whatever_the_timers_phase_and_however_many_watches(target):
    names = [f"w{i}" for i in range(7)]
    steps = (f"wait(30); {w} = StopWatch(); print(0)\nwhile {w}.time() < 250: pass\nprint(1)" for w in names)
    gaps = print_times(started(compiled("\n".join(steps), target)))
    assert gaps[::2] == pytest.approx([0.255] * len(names), abs=0.025)


@both_targets
def test_a_watch_that_another_task_resets_never_seems_to_run_out(target):
    source = """
        one, other = StopWatch(), StopWatch()
        @task
        def feed():
            while True:
                one.reset(); other.reset(); wait(random.randrange(4) * 10)
        feed.start()
        while one.time() < 300 and other.time() * 1 < ir.receive() + 300 and other.seconds() < 100:
            pass
        print(1)
    """
    robot = started(compiled(source, target))
    robot.advance(70)
    assert robot.printed == []


@both_targets
def test_a_timeout_across_the_wrap(target):
    source = """
        bumper = TouchSensor(Port.S1)
        wait(327_000)
        print(0); print(wait_until(bumper.pressed, timeout=2000))
    """
    assert print_times(started(compiled(source, target))) == pytest.approx([2], abs=0.05)


def test_polling_a_watch_is_one_test():
    source = """
        bumper = TouchSensor(Port.S1)
        while True:
            wait_until(bumper.pressed)
            watch = StopWatch()
            while watch.time() < 500:
                pass
            print(1)
    """
    artifact = compiled(source)
    # One for the bumper, one in the watch's start, and the poll.
    assert sum(op in (Op.TEST, Op.TEST_FAR) for op in opcodes(artifact)) == 3
    robot = started(artifact)
    robot.press(Port.S1, at=400, seconds=0.1)
    robot.advance(400.45)
    assert robot.printed == []
    robot.advance(0.1)
    assert robot.printed == [1]
