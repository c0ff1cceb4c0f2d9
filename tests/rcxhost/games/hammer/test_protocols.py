from dataclasses import replace
from itertools import pairwise

import pytest

from rcx import codes
from rcx.codes import Move
from rcxc.targets import Target
from rcxhost.link.packets import air_time
from tests.rcxhost.games.hammer.paper import PaperGame, stock_roster


def requests(paper):
    asked = [divmod(body[1] - 1, codes.BLOCK) for _, body in paper.sent if body[1] < codes.CALL]
    return [index + 1 for index, code in asked if code == codes.REQUEST]


def test_compact_leaves_the_air_free_but_refreshes_every_item():
    paper = PaperGame().start()
    paper.run(12)
    assert len(paper.sent) * air_time(2) < 0.15 * 12
    assert max(b - a for (a, _), (b, _) in pairwise(paper.sent)) < 1
    orders = paper.game.link.orders
    items = {*orders.settings().values(), *(codes.first_code(n) + o for n, o in orders.robots.items())}
    assert items <= {body[1] for _, body in paper.sent}
    assert set(requests(paper)) == {1, 2, 3, 4}


def test_a_key_goes_ahead_of_everything_and_is_repeated():
    paper = PaperGame().start()
    paper.run(0.05)
    paper.sent.clear()
    paper.keys(up=True)
    paper.run(0.4)
    code = codes.first_code(1) + Move.FORWARD
    assert [body for _, body in paper.sent][:2] == [bytes([0xF7, code])] * 2


def test_the_shortest_tap_still_strikes_and_the_bugs_are_called_after_it():
    paper = PaperGame().start()
    paper.keys(action=True)
    paper.keys()
    paper.run(0.19)
    assert paper.robots["hammer"].order == Move.STOP + codes.ACTION
    paper.robots["bug3"].hit()
    paper.run(0.3)
    assert paper.game.match.bug_hits["bug3"] == 1
    assert paper.robots["hammer"].order == Move.STOP


def test_bugs_that_answer_a_call_together_are_asked_one_by_one():
    paper = PaperGame().start()
    paper.keys(action=True)
    paper.keys()
    paper.robots["bug1"].hit()
    paper.robots["bug3"].hit()
    paper.run(1.2)
    assert paper.game.match.bug_hits == {"bug1": 1, "bug2": 0, "bug3": 1}


def test_a_hammer_key_that_is_held_delays_neither_health_nor_score():
    paper = PaperGame().start()
    paper.keys(action=True)
    paper.run(10)
    assert requests(paper).count(1) >= 4
    paper.robots["bug2"].hit()
    paper.run(0.3)
    assert paper.game.match.bug_hits["bug2"] == 1


def test_on_a_poor_link_a_bug_that_may_be_hit_is_asked_again_while_the_keys_are_busy():
    paper = PaperGame().start()
    for proxy in paper.game.proxies:
        proxy.quality = 0.1
    paper.game.proxies[2].misses = 5
    paper.keys(action=True)
    paper.robots["bug2"].hit()
    for turn in range(5):
        paper.robots["bug2"].is_on = turn > 2
        paper.keys(up=turn % 2 == 1)
        paper.run(0.4)
    assert paper.game.match.bug_hits["bug2"] == 1


def test_thirty_milliseconds_follow_each_reply():
    paper = PaperGame()
    paper.do("start")
    paper.run(3)
    for (sent, body), (following, _) in pairwise(paper.sent):
        if (body[1] - 1) % codes.BLOCK == codes.REQUEST and body[1] < codes.CALL:
            assert following - sent >= air_time(2) + paper.reply_delay + 0.03


def test_eight_busy_players_do_not_starve_the_requests():
    roster = stock_roster(hammers=8, bugs=0)
    paper = PaperGame(roster).start()
    for turn in range(300):
        for robot in roster.robots:
            paper.keys(robot.name, up=turn % 2 == 0)
        paper.run(0.1)
    assert len(set(requests(paper))) >= 6


def test_a_tower_that_holds_replies_back_is_learnt():
    paper = PaperGame()
    paper.reply_delay = 0.12
    paper.start().run(20)
    assert all(proxy.quality > 0.95 for proxy in paper.game.proxies)


def test_packets_are_paced_for_legos_firmware():
    roster = stock_roster()
    paper = PaperGame(replace(roster, robots=tuple(replace(r, target=Target.DIRECT) for r in roster.robots)))
    paper.start().keys(up=True)
    paper.run(3)
    assert min(b - a for (a, _), (b, _) in pairwise(paper.sent)) > air_time(2) + 0.015


def test_classic_is_the_thesiss_packet_back_to_back_with_every_tenth_a_request():
    paper = PaperGame(stock_roster(protocol="classic")).start()
    paper.keys(up=True, action=True)
    paper.run(8)
    assert paper.sent[-1][1][:1] + paper.sent[-1][1][2:] == bytes([0x05, 17, 18, 18, 18])
    assert len(paper.sent) == pytest.approx(8 / air_time(6), rel=0.12)
    asked = requests(paper)
    assert len(asked) == pytest.approx(len(paper.sent) / 10, abs=1)
    assert all(b == a % 4 + 1 for a, b in pairwise(asked))


def test_timings_change_in_play():
    paper = PaperGame().start()
    paper.do("timing", name="request_ms", value=200)
    paper.run(4)
    assert len(requests(paper)) >= 15
