from dataclasses import replace

import pytest

from rcxhost.games.hammer.page.leagues import league_of
from rcxhost.games.hammer.roster import Difficulty, GameSettings, Levels, Mode, Points, SimonSettings
from tests.rcxhost.games.hammer.paper import stock_roster


def league(mode="timed", steered=(), has_box=True, roster=None, **tables):
    roster = replace(roster or stock_roster(), **tables)
    return league_of(
        roster, Mode(mode), Difficulty.NORMAL, steered=steered, has_box=has_box, is_simulated=False
    )


@pytest.mark.parametrize(
    ("mode", "tables", "rules"),
    [
        ("timed", {"points": Points(target=20, bug=1)}, "points.bug = 1, points.target = 20"),
        ("timed", {"game": GameSettings(health=5)}, "game.health = 5"),
        (
            "timed",
            {"game": GameSettings(respawn=True, dead_seconds=2)},
            "game.dead_seconds = 2.0, game.respawn = true",
        ),
        ("timed", {"difficulty": Levels(normal={"bug_power": 10})}, "difficulty.normal.bug_power = 10"),
        ("simon", {"simon": SimonSettings(length=12)}, "simon.length = 12"),
        ("simon", {"simon": SimonSettings(caps=(3, 3, 1, 1))}, "simon.caps = [3, 3, 1, 1]"),
        ("simon", {"points": Points(target=1, bug=1)}, "points.target = 1"),
        ("timed", {"simon": SimonSettings(length=12), "points": Points(bump=9)}, ""),
        ("timed", {"game": GameSettings(dead_seconds=2), "difficulty": Levels(easy={"bug_power": 10})}, ""),
        ("simon", {"game": GameSettings(health=5), "difficulty": Levels(normal={"bug_power": 10})}, ""),
    ],
)
def test_only_settings_that_bear_on_the_match_make_a_list_of_their_own(mode, tables, rules):
    assert league(mode, **tables) == league(mode)._replace(rules=rules)


def test_the_line_up_counts_robots_players_and_targets():
    assert league().line_up == "1 hammer, 3 bugs, 4 targets"
    assert league(roster=stock_roster(hammers=2, bugs=1), has_box=False).line_up == "2 hammers, 1 bug"
    steered = league(steered=["hammer", "bug2"], points=Points(bump=9))
    assert (steered.rules, steered.line_up) == (
        "points.bump = 9",
        "1 hammer, 2 bugs, 1 steered bug, 4 targets",
    )


def test_the_defaults_are_those_that_stored_scores_were_won_under():
    """A score stores only how its rules differ from these, so a new default needs a migration."""
    tables = {
        "points": Points(target=10, bug=5, bump=2),
        "game": GameSettings(health=100, bump_damage=1, respawn=False, dead_seconds=10),
        "difficulty": Levels(
            easy={"bug_power": 50, "stun_seconds": 8, "target_seconds": 30},
            normal={"bug_power": 70, "stun_seconds": 5, "target_seconds": 20},
            hard={"bug_power": 100, "stun_seconds": 3, "target_seconds": 10},
        ),
        "simon": SimonSettings(
            length=8, caps=(), flash_ms=600, answer_seconds=45, bugs_roam=False, health_counts=False
        ),
    }
    assert all(table == type(table)() for table in tables.values())
