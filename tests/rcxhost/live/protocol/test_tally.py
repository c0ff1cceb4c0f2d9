from rcx import codes
from rcx.codes import Condition, Phase
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.reports import Report
from rcxhost.live.protocol.tally import Tally


def report(life, phase, restarted=True, by_reset=False):
    return Report(2, phase, restarted, codes.FIRST_HIT_COUNT, life, Condition.FINE, by_reset)


def after_a_start(*reports_while_getting_ready):
    tally = Tally()
    tally.hear(report(1, Phase.HOLD), Stage.WAITING)
    tally.enter(Stage.GET_READY, Stage.WAITING)
    for each in reports_while_getting_ready:
        tally.hear(each, Stage.GET_READY)
    tally.enter(Stage.PLAY, Stage.GET_READY)
    return tally


def test_a_confirmed_start_leaves_no_doubt():
    tally = after_a_start(report(2, Phase.RESET, by_reset=True))
    tally.hear(report(2, Phase.PLAY, by_reset=True), Stage.PLAY)
    assert not tally.is_in_doubt


def test_a_second_life_from_the_same_reset_is_a_twin():
    tally = after_a_start(report(2, Phase.RESET, by_reset=True))
    tally.hear(report(3, Phase.PLAY, by_reset=True), Stage.PLAY)
    assert tally.is_in_doubt


def test_a_twin_that_is_only_heard_while_getting_ready():
    first, second = (report(life, Phase.RESET, by_reset=True) for life in (2, 3))
    assert after_a_start(first, second, report(2, Phase.RESET, restarted=False)).is_in_doubt


def test_a_restart_after_a_forced_start_may_draw_the_same_life():
    tally = after_a_start()
    tally.hear(report(1, Phase.HOLD), Stage.PLAY)
    assert tally.is_in_doubt
