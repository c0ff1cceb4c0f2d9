"""State machines, on the virtual brick. Each program is built with and without the optimiser."""

import pytest

from rcxc.backends import lejos
from rcxhost.sim.brick.happenings import Printed
from rcxhost.testing import Robot
from tests.rcxc.backends.lejos.programs import build_named, printed, printed_after_uptime

pytestmark = pytest.mark.needs("javac")

CASES = {
    "deep_wait": (
        """
        def pause(time):
            for _ in range(2):
                wait(time // 2)
            return time
        def stage(tag, time):
            total = 0
            while total < 2 * time:
                total += pause(time)
                print(tag + total)
            return total, tag
        @task
        def slow():
            total, tag = stage(1000, 250)
            print(total - tag)
        slow.start()
        stage(2000, 100)
        stage(3000, 200)
        """,
        [2100, 2200, 1250, 3200, 1500, -500, 3400],
    ),
    "own_lists": (
        """
        def gather(first):
            seen = [0] * 3
            for i in range(3):
                seen[i] = first + i
                wait(50)
            print(sum(seen))
        @task
        def other():
            gather(10)
            gather(20)
        other.start()
        wait(20)
        gather(100)
        gather(200)
        """,
        [33, 303, 63, 603],
    ),
    "restart": (
        """
        @task
        def count():
            for n in range(3):
                print(n)
                wait(100)
        count.start()
        wait(150)
        count.start()
        """,
        [0, 1, 0, 1, 2],
    ),
    "stop": (
        """
        @task
        def count():
            while True:
                print(1)
                wait(100)
        count.start()
        wait(250)
        count.stop()
        wait(200)
        print(2)
        """,
        [1, 1, 1, 2],
    ),
    "restart_and_stop_itself": (
        """
        runs = 0
        def decide(limit):
            if runs < limit:
                again.start()
            again.stop()
        @task
        def again():
            global runs
            runs += 1
            print(runs)
            decide(3)
            print(-1)
        again.start()
        wait(200)
        decide(5)
        wait(50)
        print(100)
        """,
        [1, 2, 3, 100],
    ),
    "busy_loops_give_way": (
        """
        flag = 0
        def spin_until(value):
            while True:
                if flag < value:
                    continue
                return
        @task
        def other():
            global flag
            wait(20)
            flag = 1
            while flag == 1:
                pass
            flag = 3
        other.start()
        spin_until(1)
        print(flag)
        flag = 2
        spin_until(3)
        print(flag)
        """,
        [1, 3],
    ),
    "jumps_out_of_waiting_loops": (
        """
        @task
        def other():
            wait(1)
        other.start()
        for a in range(5):
            if a == 1:
                continue
            for b in range(a):
                wait(1)
                if b == 2:
                    break
            else:
                print(a)
                continue
            print(10 * a + b)
        """,
        [0, 2, 32, 42],
    ),
    "polling": (
        """
        ready = 0
        @task
        def watcher():
            while True:
                wait_until(lambda: ready)
                print(ready)
                wait_until(lambda: not ready)
        watcher.start()
        for n in (4, 5):
            ready = n
            wait(30)
            ready = 0
            wait(30)
        watcher.stop()
        """,
        [4, 5],
    ),
}
TIMED = """
@task
def other():
    wait(60_000)
    print(1)
other.start()
wait(90_000)
print(2)
"""
ALONE = """
watch = StopWatch()
for _ in range(3):
    wait(400)
    print(watch.time())
print(wait_until(lambda: False, timeout=1000))
print(watch.seconds())
"""
TOGETHER = "@task\ndef other():\n    wait(1)\nother.start()" + ALONE


@pytest.fixture(scope="module", params=[lejos.generate, lejos.generate_as_given], ids=["optimised", "plain"])
def built(request, tmp_path_factory):
    texts = {name: text for name, (text, _) in CASES.items()}
    texts |= {"timed": TIMED, "alone": ALONE, "together": TOGETHER}
    return build_named(tmp_path_factory.mktemp("tasks"), texts, request.param)


@pytest.mark.parametrize("name", CASES)
def test_order_of_output(built, name):
    assert printed(built[name]) == CASES[name][1]


def test_the_thread_sleeps_while_all_tasks_wait(built):
    robot = Robot(built["timed"])
    robot.run_to_end(timeout=100)
    times = [happening.time for happening in robot.happenings if isinstance(happening, Printed)]
    assert times == pytest.approx([60, 90], abs=0.01)
    assert robot.bytecodes < 2000


def test_one_task_needs_no_state_machine(built):
    assert "switch" not in built["alone"].texts["alone.java"]
    assert "switch" in built["together"].texts["together.java"]


@pytest.mark.parametrize("name", ["alone", "together"])
@pytest.mark.parametrize("wrap", [2**16, 2**31, 2**32])
@pytest.mark.parametrize("seconds_before", [0.5, 1.7])
def test_timing_stays_right_when_the_clock_wraps(built, name, wrap, seconds_before):
    values, seconds = printed_after_uptime(built[name], wrap / 1000 - seconds_before)
    assert values == pytest.approx([400, 800, 1200, 0, 2], rel=0.03)
    assert seconds == pytest.approx(2.2, abs=0.06)
