import pytest

from rcxc.errors import UserError
from rcxhost.background import Background


def refuse():
    raise UserError("no")


def test_what_ends_the_work_is_raised_on_leaving():
    class Failing(Background):
        def _work(self):
            refuse()

    with pytest.raises(UserError, match="no"), Failing("failing") as work:
        pass
    assert not work.is_running
