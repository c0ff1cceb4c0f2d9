"""Both firmwares now and then read their clock torn. The models here do so whenever they can."""

from itertools import pairwise

import pytest

from rcxhost.sim.brick.happenings import MotorChanged
from tests.rcxhost.sim.desk import Desk, image_of

LEJOS_CARRY = 65.536  # Seconds from power-on.


def run_torn(model, program, seconds, carry_after=0.5):
    desk = Desk(uptime=LEJOS_CARRY - carry_after)
    desk.brick.tears_clock = True
    desk.brick.load(model.build(program))
    desk.brick.press_run()
    desk.timeline.sleep(seconds)
    assert desk.brick.fault is None
    return desk


def test_the_model_steps_back_nine_ticks():
    desk = Desk(program=image_of("14001a0000 620000 2789"))
    desk.brick.tears_clock = True
    desk.brick.press_run()
    desk.timeline.sleep(0.5)
    steps = {after - before for before, after in pairwise(desk.printed)}
    assert min(steps) == -9


def test_a_watch_that_was_just_reset_does_not_jump(model):
    assert run_torn(model, "watch_race.py", 2).printed in ([], [-1])


def test_a_watch_does_not_end_early(model):
    (time,) = run_torn(model, "watch_tear.py", 5.5).printed
    assert 5000 <= time < 5050


def test_a_wait_keeps_its_length(model):
    for phase in range(6):
        desk = run_torn(model, "clock_tear.py", 0.4, carry_after=0.2 + phase / 1000)
        if model.target == "lejos":  # LEGO's firmware counts its waits down, and reads no clock.
            assert max(each.time for each in desk.happenings if isinstance(each, MotorChanged)) > 0.35


@pytest.mark.parametrize("reading", ["watch.time()", "watch.seconds()", "int(watch.time() >= 80)"])
def test_a_watch_never_steps_back(model, reading):
    program = f"""
        watch = StopWatch()
        for rounds in range(8):
            watch.reset()
            last = 0
            for _ in range(50 + rounds):
                now = {reading}
                if now < last or now > last + 80:
                    print(now)
                last = now
    """
    assert run_torn(model, program, 5, carry_after=0.1).printed == []


def test_a_timeout_keeps_its_length(model):
    program = """
        for n in range(40):
            wait(10 * (n % 7))
            Motor(Port.A).dc(50)
            wait_until(ir.available, timeout=200)
            Motor(Port.A).stop()
    """
    changes = [each for each in run_torn(model, program, 10).happenings if isinstance(each, MotorChanged)]
    lengths = [off.time - on.time for on, off in pairwise(changes) if on.state.duty]
    assert len(lengths) > 20
    assert 0.195 < min(lengths) <= max(lengths) < 0.27
