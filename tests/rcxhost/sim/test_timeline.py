import threading
import time
import tracemalloc
from types import SimpleNamespace

import pytest

from rcxhost.sim import Timeline
from rcxhost.sim.timeline import Worker


def test_events_come_in_order_of_time_and_then_of_booking():
    timeline, seen = Timeline(), []
    for name, moment in (("c", 2), ("a", 1), ("b", 1), ("late", 3.5)):
        timeline.call_at(moment, lambda name=name: seen.append((name, timeline.now())))
    timeline.call_at(1.5, lambda: seen.append("cancelled")).cancel()
    timeline.sleep(3)
    assert seen == [("a", 1), ("b", 1), ("c", 2)]
    assert timeline.now() == 3


def test_a_repeating_event_does_not_drift_and_can_cancel_itself():
    timeline, times = Timeline(), []

    def tick():
        times.append(timeline.now())
        if len(times) == 1000:
            ticking.cancel()

    ticking = timeline.every(0.1, tick)
    timeline.sleep(500)
    assert (len(times), times[-1]) == (1000, 100)


def test_run_until_stops_at_the_event_that_meets_the_condition():
    timeline, seen = Timeline(), []
    timeline.call_later(2, lambda: seen.append(1))
    assert not timeline.run_until(1, lambda: seen)
    assert timeline.run_until(9, lambda: seen)
    assert timeline.now() == 2


def test_a_worker_keeps_only_its_last_booking():
    timeline, slices = Timeline(), []
    worker = Worker(lambda horizon: slices.append(timeline.now()) or float("inf"))
    tracemalloc.start()
    for due in range(20_000, 0, -1):
        timeline.employ(worker, due)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    timeline.sleep(30_000)
    assert slices == [1] and held < 100_000


def test_chance_depends_on_the_seed_and_the_name_alone():
    def draw(seed, name):
        return Timeline(seed).random(name).random()

    assert draw(1, "air") == draw(1, "air")
    assert len({draw(1, "air"), draw(2, "air"), draw(1, "floor")}) == 3


def test_a_paced_timeline_is_never_ahead_of_real_time():
    start = time.monotonic()
    Timeline(speed=10).sleep(1)
    assert time.monotonic() - start >= 0.099


def test_another_thread_can_wake_a_paced_timeline():
    timeline, seen = Timeline(speed=1), []
    threading.Timer(0.02, timeline.post, [lambda: seen.append(1)]).start()
    assert timeline.run_until(600, lambda: seen)
    assert timeline.now() < 60


def test_time_gained_with_no_speed_is_not_waited_for_afterwards(monkeypatch):
    real, timeline = SimpleNamespace(now=0.0), Timeline()

    def wait(seconds):
        real.now += seconds + 1e-6

    monkeypatch.setattr("rcxhost.sim.timeline.time", SimpleNamespace(perf_counter=lambda: real.now))
    monkeypatch.setattr(timeline._doorbell, "wait", wait)
    for speed, seconds in ((1.0, 1), (None, 100), (1.0, 1)):
        timeline.speed = speed
        timeline.sleep(seconds)
    assert real.now == pytest.approx(2, abs=0.01)
