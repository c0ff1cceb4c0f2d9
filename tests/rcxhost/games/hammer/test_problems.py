"""The operator's advice: safe to follow, steady, and withdrawn only on a reply."""

import pytest

from rcx.codes import Condition
from tests.rcxhost.games.hammer.paper import PaperGame, stock_roster


@pytest.fixture(params=["compact", "classic"])
def paper(request):
    return PaperGame(stock_roster(protocol=request.param))


def told(paper):
    return [(event.kind, event.data["problem"]) for event in paper.events if "problem" in event.data]


@pytest.mark.parametrize("button", [None, "start", "force_start"])
@pytest.mark.parametrize("sunrise", [0, 0.35, 4.5])
def test_sunlight_is_told_once_and_blames_no_robot(paper, button, sunrise):
    if button:
        paper.do(button)
    paper.run(sunrise)
    paper.loss_of_replies = 1
    paper.run(25)
    assert told(paper) == [("problem", "silence")]
    paper.loss_of_replies = 0
    paper.run(15)
    assert told(paper) == [("problem", "silence"), ("mended", "silence")]


def test_a_glimpse_of_sun_is_no_problem(paper):
    paper.start()
    for _ in range(4):
        for paper.loss_of_replies, seconds in ((1, 2.5), (0, 9)):
            paper.run(seconds)
    assert told(paper) == []


def test_a_silent_robot_is_told_once_though_sunlight_comes_and_goes(paper):
    paper.start().robots["bug2"].is_on = False
    for paper.loss_of_replies in (0, 1, 0):
        paper.run(20)
    assert told(paper) == [("problem", "silent"), ("problem", "silence"), ("mended", "silence")]
    (problem,) = paper.game.problems.current
    assert (problem.robot, "switch it off" in problem.advice) == ("bug2", False)
    paper.robots["bug2"].is_on = True
    paper.run(10)
    assert told(paper)[3:] == [("mended", "silent")]


def test_a_poor_link_does_not_flicker(paper):
    paper.start().loss_of_replies = 0.5
    paper.run(120)
    assert told(paper) == [("problem", "poor_link")]
    paper.loss_of_replies = 0
    paper.run(40)
    assert told(paper)[1:] == [("mended", "poor_link")]


def test_a_stuck_shield_is_not_mended_by_a_reset(paper):
    bug = paper.robots["bug1"]
    bug.condition = Condition.STUCK
    paper.run(15)
    paper.do("start")
    for bug.condition, seconds in ((Condition.FINE, 1), (Condition.STUCK, 15)):
        paper.run(seconds)
    assert told(paper) == [("problem", "stuck")]
    bug.condition = Condition.FINE
    paper.run(8)
    assert told(paper)[1:] == [("mended", "stuck")]
