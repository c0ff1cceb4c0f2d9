import pytest

from bench.soak import play_with_faults
from rcx import codes
from rcxc.errors import UserError
from rcxhost.live.commands import Control
from rcxhost.platforms import Firmware
from rcxhost.sim.match.stranger import Stranger
from tests.rcxhost.games.hammer.sim.rigs import Game, roster_on


@pytest.fixture
def game():
    game = Game(roster_on(bugs=2), seed=1)
    game.start()
    game.run(1)
    return game


def stand_still(game):
    return not any(any(body.wheels) for body in game.bodies.values())


def test_sunlight_blocks_replies_but_no_hit_is_lost(game):
    game.fault("sunlight")
    game.stun("bug1")
    assert game.is_told("silence")
    assert (game.game.match.bug_hits["bug1"], stand_still(game)) == (0, False)
    game.fault("sunlight", on=False)
    assert game.ends_exactly()["bug_hits"] > 0


def test_hits_hidden_by_sunlight_do_not_leak_into_the_next_match(game):
    game.fault("sunlight")
    game.stun("bug1")
    for button in ("force_end", "force_start"):
        game.rig.apply(Control(type=button))
    game.run(2)
    game.stun("bug2")
    game.fault("sunlight", on=False)
    assert game.ends_exactly()["bug_hits"] > 0


def test_a_robot_that_is_switched_off_rejoins_and_its_hits_are_kept(game):
    game.stun("bug1")
    assert game.wait_until(lambda: game.game.match.bug_hits["bug1"], 8)
    game.fault("switched_off", "bug1")
    assert game.is_told("silent")
    game.fault("switched_off", "bug1", on=False)
    game.stun("bug1")
    assert game.wait_until(lambda: not game.game.problems.current, 15)
    assert "bug1 has restarted, and rejoins" in [event.text for event in game.game.events.recent]
    game.finish()
    report = game.report()
    assert (report["bug_hits"], report["unreported"]) == (report["bug_stuns"], ["bug1"])
    assert game.game.match.bug_hits["bug1"] >= 2


def test_a_restarted_hammer_obeys_again(game):
    game.fault("switched_off", "hammer")
    game.run(1)
    game.fault("switched_off", "hammer", on=False)
    assert game.wait_until(lambda: any(game.bodies["hammer"].wheels), 2)


def test_an_erased_robot_is_replaced_between_matches(game):
    game.fault("erased", "bug2")
    assert game.is_told("silent")
    with pytest.raises(UserError, match="only between matches"):
        game.fault("erased", "bug2", on=False)
    game.rig.apply(Control(type="force_end"))
    game.fault("erased", "bug2", on=False)
    game.start()
    game.stun("bug2")
    assert game.ends_exactly()["unsynchronised"] == []


@pytest.mark.parametrize(
    ("target", "protocol"),
    [("direct", "compact"), pytest.param("lejos", "classic", marks=pytest.mark.needs("javac"))],
)
def test_a_strangers_command_erases_only_the_brick_that_it_is_aimed_at(target, protocol):
    game, sent = Game(roster_on(target, bugs=1, protocol=protocol)), []
    game.rig.table.air.watch(sent.append)
    game.fault("erased", "bug1")
    game.run(1)
    bricks = game.rig.table.bricks
    assert (bricks["bug1"].firmware, bricks["hammer"].is_running) == (Firmware.NONE, True)
    assert any(isinstance(transmission.sender, Stranger) for transmission in sent)


def test_a_robot_that_stops_responding_is_named_and_stands_still(game):
    game.fault("deaf", "bug1")
    assert game.is_told("silent")
    assert (game.game.problems.current[0].robot, game.bodies["bug1"].wheels) == ("bug1", (0, 0))
    game.fault("deaf", "bug1", on=False)
    assert game.wait_until(lambda: any(game.bodies["bug1"].wheels), 10)
    game.ends_exactly()


def test_a_stuck_shield_counts_once(game):
    game.fault("stuck_shield", "bug1")
    assert game.is_told("stuck")
    game.ends_exactly()
    assert game.game.match.bug_hits["bug1"] == 1


def test_the_counter_wraps(game):
    game.fault("counter_wraps", "bug1")
    assert game.wait_until(lambda: game.game.proxy("bug1").report.hits < codes.FIRST_HIT_COUNT, 40)
    assert game.ends_exactly()["bug_hits"] >= 4


def test_twins_are_noticed(game):
    game.fault("twin", "bug1")
    game.stun("bug1")
    assert game.is_told("twins")
    game.fault("twin", "bug1", on=False)
    assert game.ends_exactly()["bug_hits"] > 0


@pytest.mark.parametrize("fault", ["tower", "host"])
def test_without_a_tower_or_a_pc_robots_stand_still_within_three_seconds(game, fault):
    game.fault(fault)
    game.run(3.05)
    assert stand_still(game)
    assert fault == "host" or game.is_told("towers", 0)
    game.fault(fault, on=False)
    assert game.wait_until(lambda: all(any(body.wheels) for body in game.bodies.values()), 8)
    game.ends_exactly()


def test_the_box_comes_back_with_its_lamp(game):
    game.fault("box")
    assert game.is_told("box", 5)
    game.run(3)
    game.fault("box", on=False)
    hits = game.game.match.target_hits
    assert game.wait_until(lambda: game.game.match.target_hits > hits, 30)


def test_the_game_starts_with_no_box():
    game = Game(roster_on(bugs=2, seconds=15), has_box=False)
    report = game.play()
    assert (report["target_hits"], game.is_told("no_box", 0)) == (0, True)
    assert report["bug_hits"] == report["bug_stuns"] > 0


def test_an_ordinary_exit_stops_the_robots_and_the_lamps_at_once(game):
    assert any(game.rig.arena.is_lit(number) for number in (1, 2, 3, 4))
    game.rig.shut_down()
    assert stand_still(game)
    assert not any(game.rig.arena.is_lit(number) for number in (1, 2, 3, 4))


def test_matches_with_random_faults_are_counted_exactly():
    game = Game(roster_on(bugs=2, seconds=60), seed=7)
    outcomes = [play_with_faults(game, seed) for seed in range(2)]
    assert sum(len(outcome.faults) for outcome in outcomes) >= 6
    assert [(outcome.miscounted, outcome.unreported) for outcome in outcomes] == [(0, [])] * 2


def test_a_bug_is_not_shown_stunned_in_the_next_match(game):
    game.stun("bug1")
    assert game.rig.scene()["robots"][1]["stunned"]
    for button in ("force_end", "start"):
        game.rig.apply(Control(type=button))
    assert not game.rig.scene()["robots"][1]["stunned"]


def test_a_problem_that_a_wider_one_hides_is_not_called_mended(game):
    game.fault("switched_off", "bug1")
    assert game.is_told("silent")
    game.fault("tower")
    assert game.is_told("towers")
    assert "mended" not in [event.kind for event in game.game.events.recent]
