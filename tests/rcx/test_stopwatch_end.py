"""`StopWatch.time()` ends at the largest `int`, and that never gives a wrong answer."""

import pytest

from rcxc.errors import UserError
from rcxhost.testing import Robot

pytestmark = pytest.mark.hours


@pytest.fixture
def robot(tmp_path):
    def start(text, target="direct"):
        path = tmp_path / "robot.py"
        path.write_text(f"from rcx import StopWatch, wait\nwatch = StopWatch()\n{text}", encoding="utf-8")
        return Robot(path, target)

    return start


def end_of(robot):
    robot.run_to_end(5000)
    return robot.now


@pytest.mark.parametrize(
    "test", ["watch.time() < 40_500", "40_500.5 >= watch.time()", "-1 < watch.time() <= 40_500"]
)
def test_a_comparison_with_a_constant_is_right_beyond_16_bits(robot, target, test):
    assert end_of(robot(f"while {test}:\n    wait(20)", target)) == pytest.approx(40.6, abs=0.15)


@pytest.mark.parametrize("delay", [0, 25, 59])
@pytest.mark.parametrize("seconds", [33, 92, 93, 330, 700])
def test_it_changes_once_wherever_the_minutes_fall(robot, delay, seconds):
    text = f"""
wait({delay * 1000})
watch.reset()
for _ in range({seconds // 4 + 100}):
    print(watch.time() >= {seconds * 1000 - 500})
    wait(4000)
"""
    printed = robot(text).run_to_end(5000)
    assert printed == sorted(printed) and printed.index(1) * 4.04 == pytest.approx(seconds, abs=6)


@pytest.mark.parametrize(("before", "error"), [(20_500, 0.3), (35_000, 1)])
def test_a_pause_does_not_count(robot, target, before, error):
    text = f"wait({before})\nwatch.pause()\nwait(50_000)\nprint(watch.time() > 45_000)\nwatch.resume()\n"
    running = robot(f"{text}while watch.time() < 45_000:\n    wait(20)", target)
    assert end_of(running) == pytest.approx(95.2, abs=error)
    assert running.printed == [0]


@pytest.mark.parametrize("use", ["print(watch.time() - start)", "now = watch.time(); print(now - start)"])
def test_a_difference_stops_once_the_watch_has_ended(robot, use):
    running = robot(f"start = watch.time()\nfor _ in range(2):\n    wait(20_000)\n    {use}")
    with pytest.raises(UserError, match=r"robot\.py:6:.*stopwatch has passed 32767"):
        running.run_to_end()
    assert running.printed == [pytest.approx(20_000, abs=100)]


def test_a_kept_time_cannot_be_compared_beyond_its_end(robot):
    with pytest.raises(UserError, match=r"robot\.py:5:.*stopwatch has passed"):
        robot("wait(45_000)\nnow = watch.time()\nprint(now > 40_000)").run_to_end()
