"""One hammer aims and hits. Another only works its key, far from everything."""

from random import Random

import pytest

from tests.rcxhost.games.hammer.paper import PaperGame, stock_roster

STEP = 0.1
# For how many steps the key is down, out of how many.
HOLDING, DRUMMING, BEATING = (1, 1), (1, 3), (1, 10)


def play(rhythm, protocol, hammers=2, loss=0.0):
    paper, chance = PaperGame(stock_roster(hammers=hammers, bugs=4 - hammers, protocol=protocol)), Random(1)
    paper.start().loss_of_replies = loss
    idlers = [hammer.name for hammer in paper.game.match.hammers[1:]]
    steps = iter(range(10_000))

    def wait(seconds):
        for _ in range(round(seconds / STEP)):
            is_down = next(steps) % rhythm[1] < rhythm[0]
            for name in idlers:
                paper.keys(name, action=is_down)
            paper.run(STEP)

    for blow in range(18):
        wait(chance.uniform(2, 4))
        paper.keys(action=True)
        paper.keys()
        wait(0.2)
        if blow % 3 == 0:
            paper.game.press_target(*paper.game.lamps, paper.now)
        elif blow % 3 == 1:
            paper.robots["bug1"].hit()
    wait(10)
    return [hammer.score for hammer in paper.game.match.hammers]


@pytest.mark.parametrize("protocol", ["compact", "classic"])
@pytest.mark.parametrize("rhythm", [HOLDING, DRUMMING, BEATING])
def test_holding_or_drumming_the_key_takes_nothing(rhythm, protocol):
    assert play(rhythm, protocol) == [6 * 10 + 6 * 5, 0]


@pytest.mark.parametrize("rhythm", [HOLDING, DRUMMING])
def test_nor_with_three_hammers_on_a_poor_link(rhythm):
    assert play(rhythm, "compact", hammers=3, loss=0.5) == [6 * 10 + 6 * 5, 0, 0]


def test_a_hammer_that_holds_its_key_keeps_a_hit_that_nobody_else_can_have_made():
    paper = PaperGame(stock_roster(hammers=2, bugs=1)).start()
    paper.keys(action=True)
    paper.run(5)
    paper.robots["bug1"].hit()
    paper.run(1)
    assert [hammer.score for hammer in paper.game.match.hammers] == [5, 0]
