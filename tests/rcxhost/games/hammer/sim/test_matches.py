import shutil
from dataclasses import replace
from itertools import pairwise

import pytest

from rcxhost.live.commands import Press
from rcxhost.sim.world import Pose, bundled_world
from tests.rcxhost.games.hammer.sim.rigs import Game, roster_on


def check(report, seconds):
    assert (report["outcome"], report["seconds"]) == ("time", seconds)
    assert report["target_hits"] > 0
    assert report["bug_hits"] == report["bug_stuns"] > 0
    assert report["score"] == 10 * report["target_hits"] + 5 * report["bug_hits"]
    assert report["unsynchronised"] == report["unreported"] == []


def test_a_match_scores_and_counts_every_stun(target):
    game = Game(roster_on(target, seconds=30), seed=1)
    report = game.play()
    check(report, 30)
    assert 41 < report["key_to_motor_ms"] < report["key_to_motor_ms_p95"] < 300
    assert report["hit_to_score_ms_count"] == report["bug_stuns"]
    assert report["dark_to_turn_ms_count"] > 0
    assert not game.game.problems.current
    game.run(0.5)
    assert not any(any(body.wheels) for body in game.bodies.values())


def test_the_count_is_exact_with_three_packets_in_ten_lost(target):
    check(Game(roster_on(target, bugs=2, seconds=30), seed=2, loss=0.3).play(), 30)


@pytest.mark.needs("javac")
def test_the_classic_protocol_plays_too():
    check(Game(roster_on("lejos", bugs=1, seconds=30, protocol="classic"), seed=3).play(), 30)


@pytest.mark.needs("javac", "nqc")
def test_targets_can_be_mixed():
    report = Game(roster_on(["direct", "lejos", "nqc", "direct"], seconds=30), seed=4).play()
    check(report, 30)
    assert report["target"] == "mixed"


def test_the_same_seed_gives_the_same_report():
    first, again, other = (Game(roster_on(bugs=1, seconds=10), seed=seed).play() for seed in (5, 5, 6))
    assert first == again
    assert first["key_to_motor_ms"] != other["key_to_motor_ms"]


def test_the_autopilot_changes_keys_one_to_four_times_a_second_whatever_the_link_does():
    game, times = Game(roster_on(seconds=20)), []
    game.start()
    game.rig.table.air.loss = 1.0
    apply = game.rig.apply

    def note(command):
        assert isinstance(command, Press)
        times.append(game.rig.timeline.now())
        apply(command)

    game.rig.apply = note
    game.run(15)
    assert len(times) >= 15
    assert all(0.25 <= b - a <= 1 for a, b in pairwise(times))
    assert game.meters.key_to_motor == []


def test_two_hammers_and_a_steered_bug_have_scores_of_their_own():
    report = Game(roster_on(hammers=2, bugs=2, players=["bug2"], seconds=40), seed=1).play()
    check(report, 40)
    scores = {name: player["score"] for name, player in report["players"].items()}
    assert scores["hammer"] + scores["hammer2"] == report["score"]
    assert scores["bug2"] == 2 * report["bumps"] > 0


def test_two_towers_share_the_work_and_never_send_together():
    game, sent = Game(roster_on(seconds=30), towers=2, seed=1), []
    game.rig.table.air.watch(
        lambda transmission: sent.append(transmission) if transmission.from_tower else None
    )
    check(game.play(), 30)
    assert len({transmission.sender for transmission in sent}) == 2
    assert all(a.end <= b.start + 1e-6 for a, b in pairwise(sent))


def test_the_autopilot_watches_the_lamps_and_wins_the_memory_game():
    roster = roster_on(mode="simon", bugs=1)
    roster = replace(roster, simon=roster.simon.model_copy(update={"length": 4}))
    report = Game(roster, seed=1).play()
    assert (report["won"], sorted(report["sequence"]), report["target_hits"]) == (True, [1, 2, 3, 4], 10)


@pytest.mark.parametrize("place", [(0.6, 0.09), (0.23, 0.09)], ids=["wall", "corner"])
def test_a_bug_that_is_pushed_deep_onto_the_black_gets_off_it(place):
    game = Game(roster_on(hammers=0, bugs=1, mode="free"))
    game.start()
    bug = game.bodies["bug1"]
    for heading in range(6):
        bug.place(Pose(*place, heading))
        assert game.wait_until(
            lambda: bug.pose.y > bundled_world("field").floor.border and not any(bug.on_black), 25
        )
    assert game.meters.longest_stuck < 10


def test_the_report_shows_a_bug_that_is_slow_to_turn_and_does_not_count(tmp_path):
    roster = roster_on(hammers=0, bugs=1)
    (bug,) = roster.robots
    source = bug.program.read_text(encoding="utf-8").replace("link.count_hit(urgent=True)", "pass")
    source = source.replace("wait_until(sees_black)", "wait_until(sees_black); wait(500)")
    program = shutil.copytree(bug.program.parent, tmp_path / "robots") / bug.program.name
    program.write_text(source, encoding="utf-8")
    game = Game(replace(roster, robots=(replace(bug, program=program),)), seed=1)
    game.start()
    assert game.wait_until(lambda: len(game.meters.dark_to_turn) >= 2, 200)
    game.stun("bug1")
    game.finish()
    report = game.report()
    assert report["bug_stuns"] > report["bug_hits"] == report["hit_to_score_ms_count"] == 0
    assert report["dark_to_turn_ms"] > 250  # Less than the delay, since the walk may turn it by chance.
