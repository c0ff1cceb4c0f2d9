import json
from dataclasses import replace

import pytest

from rcx import codes
from rcx.codes import Move, Phase
from rcxc.errors import UserError
from rcxhost.games.hammer.commands import parse_command
from rcxhost.games.hammer.roster import SimonSettings
from rcxhost.games.hammer.view import display_view, operator_view
from tests.rcxhost.games.hammer.paper import PaperGame, stock_roster


def display(paper):
    return display_view(paper.game)


def scores(paper):
    return {name: player.score for name, player in paper.game.match.players.items()}


def test_play_waits_for_every_robot_and_names_the_missing():
    paper = PaperGame()
    paper.robots["bug2"].is_on = False
    paper.do("start")
    paper.run(8)
    assert (display(paper)["stage"], display(paper)["missing"]) == ("get_ready", ["bug2"])
    assert [problem.message for problem in paper.game.problems.current] == ["bug2 does not answer"]
    paper.do("force_start")
    paper.run(0.5)
    assert (paper.game.stage, paper.robots["bug1"].phase) == ("play", Phase.PLAY)


def test_the_last_hits_are_collected_before_the_score_is_final():
    paper = PaperGame(stock_roster(seconds=5)).start()
    paper.robots["bug1"].hit(2)
    paper.robots["bug1"].is_on = False
    paper.run(8)
    assert (display(paper)["stage"], display(paper)["missing"]) == ("game_over", ["bug1"])
    paper.robots["bug1"].is_on = True
    paper.run(2)
    shown = display(paper)
    assert (shown["stage"], shown["score"], shown["seconds"], shown["outcome"]) == ("final", 10, 5, "time")
    assert paper.start().game.match.score == 0


def test_a_forced_end_says_who_never_reported():
    paper = PaperGame().start()
    paper.robots["bug1"].is_on = False
    paper.do("end")
    paper.run(3)
    paper.do("force_end")
    assert paper.events[-1].text == "final score 0, with no last report from bug1"


def test_a_pause_holds_the_clock_the_robots_and_the_lamps():
    paper = PaperGame().start()
    paper.do("pause")
    seconds = paper.game.match.seconds
    paper.run(2)
    assert (paper.game.match.seconds, paper.robots["bug1"].phase, paper.game.lamps) == (
        seconds,
        Phase.HOLD,
        set(),
    )
    paper.do("resume")
    paper.run(1)
    assert paper.game.match.seconds == pytest.approx(seconds + 1)


def test_only_the_lit_target_scores_and_the_light_moves_on():
    paper = PaperGame().start()
    (lit,) = paper.game.lamps
    paper.game.press_target(lit % 4 + 1, paper.now)
    assert (paper.game.match.score, paper.game.lamps) == (0, {lit})
    paper.game.press_target(lit, paper.now)
    (following,) = paper.game.lamps
    assert (paper.game.match.score, following != lit) == (10, True)
    paper.do("difficulty", difficulty="hard")
    paper.run(9.9)
    assert paper.game.lamps == {following}
    assert {codes.POWER + 9, codes.STUN + 3} <= {body[1] for _, body in paper.sent}
    paper.run(0.2)
    assert paper.game.lamps != {following}


def test_the_game_ends_with_the_health():
    paper = PaperGame(stock_roster(health=10, bump_damage=4)).start()
    paper.robots["hammer"].hit(3)
    paper.run(6)
    assert (paper.game.stage, paper.game.match.outcome, paper.game.match.hammers[0].health) == (
        "final",
        "health",
        0,
    )


def test_free_drive_has_no_clock_and_no_health():
    paper = PaperGame(stock_roster(mode="free", seconds=1, health=1)).start()
    paper.robots["hammer"].hit(5)
    paper.run(5)
    assert (paper.game.stage, display(paper)["full_health"], display(paper)["time_limit"]) == (
        "play",
        None,
        None,
    )


@pytest.mark.parametrize(("choice", "life"), [("respawn", "alive"), ("leave", "left")])
def test_a_dead_player_waits_ten_seconds_and_then_chooses(choice, life):
    paper = PaperGame(stock_roster(health=1, respawn=True)).start()
    player = paper.game.match.hammers[0]
    paper.keys(up=True)
    paper.robots["hammer"].hit()
    while player.life == "alive":
        paper.run(0.1)
    paper.do("respawn", robot="hammer")
    paper.run(9.7)
    assert (player.life, paper.robots["hammer"].order) == ("dead", Move.STOP)
    paper.run(1)
    assert player.life == "choosing"
    paper.do(choice, robot="hammer")
    paper.run(0.5)
    is_back = choice == "respawn"
    assert (player.life, player.health, paper.game.stage == "play") == (life, is_back, is_back)
    assert paper.robots["hammer"].order == (Move.FORWARD if is_back else Move.STOP)


def test_a_bugs_points_go_to_the_hammers_that_struck():
    paper = PaperGame(stock_roster(hammers=3, bugs=2, players=["bug2"])).start()
    for strikers in (["hammer2"], ["hammer", "hammer3"]):
        for name in strikers:
            paper.keys(name, action=True)
            paper.keys(name)
            paper.run(0.05)
        paper.robots["bug1"].hit()
        paper.run(3)
    paper.robots["hammer"].hit(2)
    paper.run(8)
    assert scores(paper) == {"hammer": 2, "hammer2": 5, "hammer3": 3, "bug2": 4}
    assert paper.game.match.score == 10


def test_the_operator_steers_any_robot_outside_play_and_players_do_not():
    paper = PaperGame()
    paper.keys(up=True)
    paper.do("steer", robot="bug2", keys={"down": True})
    paper.run(1)
    assert (paper.robots["hammer"].order, paper.robots["bug2"].order) == (Move.STOP, Move.BACK)
    assert operator_view(paper.game)["robots"][2]["keys"] == ["down"]
    paper.do("steer")
    paper.run(0.5)
    assert paper.robots["bug2"].order == codes.FREE


def test_the_lamp_test_lights_each_target_and_then_all():
    paper, seen = PaperGame(), []
    paper.do("lamp_test")
    paper.run(0.25)
    for _ in range(6):
        seen.append(paper.game.lamps)
        paper.run(0.5)
    assert seen == [{1}, {2}, {3}, {4}, {1, 2, 3, 4}, set()]


def test_a_start_ends_the_lamp_test():
    paper = PaperGame()
    paper.do("lamp_test")
    paper.do("force_start")
    assert (paper.game.lamps, operator_view(paper.game)["can_test_lamps"]) == (set(), False)


def test_no_lamp_is_shown_without_the_box():
    paper = PaperGame()
    paper.do("lamp_test")
    paper.game.box_is_connected = False
    assert display(paper)["lamps"] == []
    for each in (paper, PaperGame(has_box=False)):
        with pytest.raises(UserError, match="needs the control box"):
            each.do("lamp_test")
    assert display(paper.start())["lamps"] == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ({"type": "press", "robot": "bug1"}, "not a player's robot"),
        ({"type": "steer", "robot": "bgu1"}, "did you mean 'bug1'"),
        ({"type": "mode", "mode": "free"}, "only between matches"),
        ({"type": "lamp_test"}, "only between matches"),
        ({"type": "timing", "name": "refresh_ms", "value": 9000}, "cannot be 9000"),
        ({"type": "timing", "name": "model_config", "value": 1}, "not a timing"),
        ({"type": "explode"}, "not a command"),
        ([], "not a command"),
    ],
)
def test_a_bad_command_is_refused(command, message):
    paper = PaperGame().start()
    with pytest.raises(UserError, match=message):
        paper.game.apply(parse_command(command), paper.now)


def test_the_views_are_plain_data():
    paper = PaperGame(stock_roster(mode="simon"))
    for view in (display_view(paper.game), operator_view(paper.game), display(paper.start())):
        assert json.loads(json.dumps(view, allow_nan=False)) == view


def watch(paper):
    paper.events.clear()
    while display(paper)["simon"]["showing"]:
        paper.run(0.1)
    return [event.data["target"] for event in paper.events if event.kind == "tone"]


def test_the_memory_game_grows_by_one_until_eight_wins():
    paper, last = PaperGame(stock_roster(mode="simon", seconds=5, health=1)).start(), []
    paper.robots["hammer"].hit()
    for length in range(1, 9):
        shown = watch(paper)
        assert (len(shown), shown[:-1]) == (length, last)
        for target in (last := shown):
            paper.game.press_target(target, paper.now)
            paper.game.press_target(target, paper.now)  # The same blow, bouncing.
    paper.run(0.1)
    assert (paper.game.match.outcome, paper.robots["bug1"].order) == ("won", Move.STOP)


def test_only_targets_score_in_the_memory_game():
    paper = PaperGame(stock_roster(mode="simon", players=["bug2"])).start()
    paper.robots["bug1"].hit()
    paper.robots["hammer"].hit()
    paper.game.press_target(*watch(paper), paper.now)
    paper.run(8)
    match = paper.game.match
    assert (match.bug_hits["bug1"], match.bumps) == (1, 1)
    assert (match.score, scores(paper)) == (10, {"hammer": 10, "bug2": 0})


@pytest.mark.parametrize("outcome", ["wrong target", "too slow"])
def test_the_memory_game_can_be_lost(outcome):
    paper = PaperGame(stock_roster(mode="simon")).start()
    (target,) = watch(paper)
    if outcome == "wrong target":
        paper.game.press_target(target % 4 + 1, paper.now)
    paper.run(46)
    assert paper.game.match.outcome == outcome


@pytest.mark.parametrize(
    ("caps", "message"),
    [((5, 1, 1, 1), "no sequence of 8 steps"), ((1, 2, 2, 2), "no sequence"), ((4, 4), "2 numbers")],
)
def test_impossible_memory_settings_are_refused_at_the_start(caps, message):
    with pytest.raises(UserError, match=message):
        PaperGame(replace(stock_roster(mode="simon"), simon=SimonSettings(caps=caps)))


@pytest.mark.parametrize(
    ("body", "kind"),
    [("65 01 03 05 07 0b", "erased"), ("9a 00 00", "erased"), ("53 68 00 00", "unknown_robot")],
)
def test_strangers_on_the_air_are_reported_for_a_while(body, kind):
    paper = PaperGame().start()
    paper.game.hear(bytes.fromhex(body), paper.now)
    paper.run(1)
    assert [problem.kind for problem in paper.game.problems.current] == [kind]
    paper.run(20)
    assert paper.game.problems.current == []
    assert "mended" not in [event.kind for event in paper.events]
