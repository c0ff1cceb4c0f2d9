from dataclasses import replace

from bench._game import built
from bench.games import play_hammer
from rcxc.targets import Target
from rcxhost.games.hammer.roster import Role
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.live.programs import build_robots
from rcxhost.roster.linked import Protocol


def test_hunters_ram_the_hammer_and_are_stunned_and_scored_as_bugs_are():
    plain, hunted = (play_hammer(Target.DIRECT, 2, role, seconds=90) for role in (Role.BUG, Role.HUNTER))
    assert hunted["bumps"] >= 4 * max(plain["bumps"], 2)
    assert hunted["bug_hits"] == hunted["bug_stuns"] > 0
    assert hunted["score"] == 10 * hunted["target_hits"] + 5 * hunted["bug_hits"]


def test_the_autopilot_finds_targets_in_the_maze():
    report = play_hammer(Target.DIRECT, 1, Role.BUG, "maze", seconds=120)
    assert report["target_hits"] >= 2 and report["bug_hits"] == report["bug_stuns"]


def test_the_scores_of_a_teams_players_add_up():
    roster, _ = built((Target.DIRECT,) * 4, Protocol.COMPACT)
    hammer, *bugs = roster.robots
    steered = (replace(bug, is_player=True, team="bugs") for bug in bugs[:2])
    roster = replace(roster, robots=(replace(hammer, team="smiths"), *steered)).with_settings(seconds=30)
    report = Referee(SimulatedRig(roster, build_robots(roster))).play()
    scores = {name: player["score"] for name, player in report["players"].items()}
    assert report["teams"] == {"smiths": scores["hammer"], "bugs": scores["bug1"] + scores["bug2"]}
    assert report["teams"]["bugs"] > 0
