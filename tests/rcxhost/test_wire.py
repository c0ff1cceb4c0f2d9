from types import SimpleNamespace

from rcxhost.wire import WallClock


def test_the_wall_clock_is_fine_where_the_monotonic_one_steps_as_on_windows(monkeypatch):
    moments = [0.001 * step for step in range(40)]
    now = iter(moments)
    windows = SimpleNamespace(monotonic=lambda: next(now) // 0.0156 * 0.0156, perf_counter=lambda: next(now))
    monkeypatch.setattr("rcxhost.wire.time", windows)
    assert [WallClock().now() for _ in moments] == moments
