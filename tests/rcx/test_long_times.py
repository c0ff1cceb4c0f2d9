"""Waits and timeouts that 16 bits cannot hold, and conditions that take their time."""

from itertools import pairwise

import pytest

from rcxhost.sim.brick.happenings import Printed

pytestmark = pytest.mark.hours

HELPERS = """
from rcx import wait as sleep
def nap(seconds):
    milliseconds = seconds * 1000
    sleep(milliseconds)
def doze(time):
    time *= 1000
    wait(time)
def in_ms(seconds):
    return seconds * 1000
def rest(minutes):
    nap(minutes * 60)
def twice(time):
    wait(time + time)
def expect(seconds):
    wait_until(lambda: False, timeout=in_ms(seconds))
def hum(seconds):
    speaker.beep(440, seconds * 1000)
def slow(seconds):
    nap(seconds)
    return False
length = 45
"""
SPELLINGS = {
    "nap(60)": 60,
    "nap(seconds=2)": 2,
    "doze(40)": 40,
    "wait(in_ms(50))": 50,
    "rest(2)": 120,
    "twice(20_000)": 40,
    "expect(35)": 35,
    "hum(33)": 33,
    "for seconds in (20, 40): wait(seconds * 1000)": 60,
    "for minutes in range(1, 3): rest(minutes)": 180,
    "nap(70 if ir.available() else 50)": 50,
    "nap(LightSensor(Port.S1).raw() - 923)": 100,
    "for seconds in [40, 3]: wait(1000 * seconds)": 43,
    "delay = 10_000\nfor _ in range(3): wait(delay); delay *= 2": 70,
    "if not ir.available(): time = length * 1000; wait(time); doze(41)": 86,
}
TIMEOUTS = {
    "lambda: slow(55), 300_000": 330,
    "lambda: slow(328), 1000": 328,
    "lambda: slow(328), LightSensor(Port.S1).raw()": 328,
    "lambda: slow(340), 40_000": 340,
    "lambda: slow(150), 400_000": 450,
    "lambda: False, 40_250": 40.25,
    "lambda: False, 1000 if ir.available() else 34_000": 34,
    "lambda: False, 0.5 * 70_000": 35,
    "lambda: False, 0": 0,
}


def durations(start, lines):
    robot = start(HELPERS + "".join(f"print(0)\n{line}\n" for line in lines) + "print(0)\n")
    robot.run_to_end(3000)
    times = [each.time for each in robot.happenings if isinstance(each, Printed)]
    return dict(zip(lines, (later - earlier for earlier, later in pairwise(times)), strict=True))


def test_a_long_time_is_right_however_it_is_spelt(start):
    assert durations(start, SPELLINGS) == pytest.approx(SPELLINGS, abs=0.3)


def test_a_timeout_ends_at_the_first_look_after_it(start):
    expected = {f"wait_until({arguments})": seconds for arguments, seconds in TIMEOUTS.items()}
    assert durations(start, expected) == pytest.approx(expected, abs=0.8)
