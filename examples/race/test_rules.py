"""Run these with `pytest`."""

from rcxhost.games.testing import Match
from rcxpy_race import Race
from rcxpy_race.signals import Counter, Flag


def test_the_first_home_wins_and_each_lap_is_timed() -> None:
    match = Match(Race, ["ada", "bob"], laps=2)
    for name, seconds in (("bob", 20), ("ada", 1), ("ada", 15), ("bob", 4)):
        match.advance(seconds)
        match.count(name, Counter.GATE, times=3)
    assert match.is_over and match.winner == "ada"
    assert match["ada"].status == "laps: 21.0 s, 15.0 s"


def test_a_wrong_gate_earns_nothing_and_the_last_lap_is_flagged() -> None:
    match = Match(Race, ["ada"], laps=2)
    match.count("ada", Counter.WRONG_GATE, times=3)
    assert match["ada"].score == 0
    match.count("ada", Counter.GATE, times=3)
    assert match["ada"].command == Flag.LAST_LAP
