"""What the PC counts in a match is what the bodies lived in it, or the robot is named."""

import pytest

from rcxhost.games.hammer.sim import SimulatedRig
from tests.rcxhost.games.hammer.sim.mishaps import Mishaps, carry_over, stun_before_the_first_report
from tests.rcxhost.games.hammer.sim.rigs import artifacts, roster_on


@pytest.fixture(params=["compact", pytest.param("classic", marks=pytest.mark.needs("javac"))])
def protocol(request):
    return request.param


def mishaps(protocol="compact", seed=1):
    roster = roster_on("direct" if protocol == "compact" else "lejos", bugs=2, protocol=protocol, mode="free")
    return Mishaps(SimulatedRig(roster, artifacts(roster), seed=seed))


def test_a_stun_before_the_first_report_counts(protocol):
    assert stun_before_the_first_report(mishaps(protocol)) == (1, 1, False)


def test_an_unreported_stun_of_the_last_match_does_not(protocol):
    game = mishaps(protocol)
    assert carry_over(game) == (0, 0, True)
    assert "hits may be missing from bug1" in game.game.events.recent[-1].text


@pytest.mark.parametrize("is_heard_first", [True, False])
def test_a_robot_that_is_switched_off_with_an_unreported_stun_is_named(is_heard_first):
    game = mishaps()
    game.wait(5)
    game.fault("sunlight", on=not is_heard_first)
    game.press("force_start")
    game.wait(4)
    game.fault("sunlight")
    game.hit("bug1")
    for on in (True, False):
        game.wait(1)
        game.fault("switched_off", "bug1", on)
    game.wait(3)
    assert game.finish() == [(1, 0, True), (0, 0, False)]


def test_a_restart_in_a_pause_loses_nothing():
    game = mishaps()
    for button in ("start", "pause"):
        game.press(button)
        game.wait(6)
    for on in (True, False):
        game.fault("switched_off", "bug1", on)
    game.wait(6)
    game.press("resume")
    game.wait(1)
    game.hit("bug1")
    game.wait(1)
    assert game.finish()[0] == (1, 1, False)


def test_random_faults_and_commands(protocol):
    counts = []
    for seed in (19, 4, 21) if protocol == "compact" else (308,):
        game = mishaps(protocol, seed)
        counts += game.play(seed, 80)
        assert all(count.is_honest for count in counts), (seed, game.script)
    assert any(count.lived and not count.is_named for count in counts)
