"""Programs and the datalog share one memory."""

import pytest

from rcxc.build import build
from rcxc.errors import UserError
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.flash import Flasher, Options, Program, flash_program
from rcxhost.link.downloads.queries import read_datalog
from tests.rcxhost.link.desk import Desk, body
from tests.rcxhost.link.samples import stock_image

ENDLESS = "n = 0\nwhile True:\n    n = (n + 1) & 4095\n    print(n)\n"


@pytest.fixture(autouse=True)
def copies(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda *_, **__: tmp_path)
    return tmp_path / "datalogs"


@pytest.fixture(scope="module")
def logger(tmp_path_factory):
    path = tmp_path_factory.mktemp("programs") / "logger.py"
    path.write_text(ENDLESS)
    return build(path).image


def run(desk, seconds):
    desk.brick.press_run()
    desk.timeline.sleep(seconds)
    desk.brick.press_run()


def logged(desk):
    return [entry.value for entry in Flasher(desk.tower, desk.log).query(read_datalog)]


def desk_with_log(logger, seconds=1):
    desk = Desk()
    desk.brick.load(logger)
    run(desk, seconds)
    return desk, logged(desk)


def saved(copies):
    (path,) = copies.iterdir()
    return [int(row.split(",")[3]) for row in path.read_text().splitlines()[1:]]


@pytest.mark.parametrize("other", [0, 1500, 3700, 5985])
def test_a_log_takes_the_room_that_there_is(logger, other):
    desk = Desk()
    desk.brick.load(stock_image(other, 5, 0), slot=1) if other else None
    flash_program(desk.tower, logger)
    room = desk.brick.free_memory // 3
    run(desk, 40)
    assert logged(desk) == list(range(1, room))


@pytest.mark.parametrize("other", [1500, 3700, 5900])
def test_a_log_gives_way_to_a_later_program_and_is_new_on_each_run(logger, other):
    desk, _ = desk_with_log(logger)
    flash_program(desk.tower, stock_image(other, 5, 0), slot=2)
    room = desk.brick.free_memory // 3
    for _ in range(4):
        desk.brick.press_prgm()
    for seconds in (40, 0.15):
        run(desk, seconds)
        values = logged(desk)
        assert values == list(range(1, len(values) + 1))
        assert max(room // 2, 16) <= len(values) if seconds > 1 else 0 < len(values) < 16


def test_a_log_in_the_way_is_saved_and_costs_no_program(logger, copies):
    desk, values = desk_with_log(logger)
    flash_program(desk.tower, stock_image(), desk.log, slot=2)
    assert desk.holds(logger)
    assert desk.holds(stock_image(), slot=1)
    assert saved(copies) == values != []
    assert f"saved as {copies}" in desk.log


def test_an_old_log_does_not_pass_for_that_of_a_program_that_has_not_run(logger, copies):
    desk, values = desk_with_log(logger)
    flash_program(desk.tower, logger)
    assert (logged(desk), saved(copies)) == ([], values)


def test_a_log_that_is_not_in_the_way_stays(logger, copies):
    desk, values = desk_with_log(logger)
    flash_program(desk.tower, stock_image(20, 0, 0), desk.log)
    assert logged(desk) == values
    assert "datalog of an earlier run" in desk.log
    assert not copies.exists()


def test_a_log_that_cannot_be_saved_is_not_deleted(logger, copies):
    desk, values = desk_with_log(logger)
    copies.write_text("")
    with pytest.raises(UserError, match="cannot keep a copy"):
        flash_program(desk.tower, stock_image())
    assert (desk.holds(logger), logged(desk)) == (True, values)


@pytest.mark.parametrize(
    ("options", "agrees", "is_saved"),
    [
        (Options(is_attended=True), True, False),
        (Options(is_attended=True), False, True),
        (Options(), True, True),
        (Options(is_rehearsal=True), False, False),
    ],
)
def test_only_a_person_can_spare_the_time_of_saving_a_long_log(logger, copies, options, agrees, is_saved):
    desk, _ = desk_with_log(logger, seconds=8)
    desk.log.agrees = agrees
    Flasher(desk.tower, desk.log, options).flash(Program.from_image(stock_image()))
    assert copies.exists() == is_saved


@pytest.mark.parametrize("has_map", [True, False])
def test_a_program_that_will_not_fit_deletes_no_program(has_map):
    desk = Desk()
    desk.log.agrees = False
    desk.brick.load(old := stock_image(seed=1))
    desk.brick.load(stock_image(5000), slot=1)
    if not has_map:
        desk.air.tamper = lambda sent: (
            [] if len(sent.data) > 1 and body(sent)[0] & ~TOGGLE == Op.MEMORY_MAP else None
        )
    with pytest.raises(UserError, match="out of memory" if has_map else "fits only if"):
        flash_program(desk.tower, stock_image(1005), desk.log)
    assert desk.holds(old)


def test_the_room_of_the_old_program_counts():
    desk = Desk()
    desk.brick.load(stock_image(seed=1))
    desk.brick.load(stock_image(5000), slot=1)
    assert "with 0 bytes free" in flash_program(desk.tower, stock_image(1000))
