import threading

import pytest

from rcxc.errors import UserError
from rcxhost.live.loop import JOBS_PER_STEP, SessionLoop


class Recorder(SessionLoop):
    def __init__(self, most_waiting=100):
        super().__init__("recorder", most_waiting)
        self.done, self.has_stepped = [], threading.Event()

    def _step(self):
        self.done.append("step")
        self.has_stepped.set()
        self._stopping.wait()

    def _describe(self):
        return {}

    def _shut_down(self):
        self.done.append("shut down")


def refuse():
    raise UserError("no")


def test_a_refused_an_abandoned_and_a_surplus_job():
    loop = Recorder(most_waiting=2)
    refused, abandoned, surplus = map(loop.submit, (refuse, lambda: loop.done.append(1), refuse))
    abandoned.cancel()
    with loop:
        loop.has_stepped.wait(60)
    assert (refused.exception().message, surplus.exception().message) == ("no", "the game is busy")
    assert loop.done == [1, "step", "shut down"]


def test_a_flood_of_jobs_does_not_hold_up_the_step():
    loop = Recorder()
    for _ in range(100):
        loop.submit(lambda: loop.done.append("job"))
    with loop:
        loop.has_stepped.wait(60)
    assert loop.done.index("step") == JOBS_PER_STEP


def test_a_crash_still_shuts_down():
    loop, has_begun = Recorder(), threading.Event()
    loop.submit(lambda: (has_begun.set(), 1 / 0))
    with pytest.raises(ZeroDivisionError), loop:
        has_begun.wait(60)
    assert loop.done == ["shut down"]
