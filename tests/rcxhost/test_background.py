import pytest

from rcxc.errors import UserError
from rcxhost.background import Background, Jobs


def refuse():
    raise UserError("no")


def test_what_ends_the_work_is_raised_on_leaving():
    class Failing(Background):
        def _work(self):
            refuse()

    with pytest.raises(UserError, match="no"), Failing("failing") as work:
        pass
    assert not work.is_running


def test_a_refused_an_abandoned_and_a_surplus_job():
    jobs, done = Jobs(2), []
    refused, abandoned, surplus = (jobs.submit(job) for job in (refuse, lambda: done.append(1), refuse))
    abandoned.cancel()
    while jobs:
        jobs.do_next()
    assert (refused.exception().message, done, surplus.exception().message) == ("no", [1], "the game is busy")
