"""The stock roster of release 1, and the images that it built for `direct` and `lejos`."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from rcxc.artifact import SourceMap
from rcxc.targets import Target
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.games.registry import load_roster
from rcxhost.stock import stock_folder
from tests.rcxhost.games.hammer.sim.mishaps import Mishaps, carry_over, stun_before_the_first_report
from tests.rcxhost.games.hammer.sim.rigs import artifacts, roster_on

SAMPLES = Path(__file__).parent / "game"


def old_robots(seed=1, target=Target.DIRECT, **settings):
    roster = roster_on(target, bugs=2, **settings)
    images = {
        name: replace(
            artifact, image=(SAMPLES / f"{name}{target.image_suffix}").read_bytes(), source_map=SourceMap()
        )
        for name, artifact in artifacts(roster).items()
    }
    return SimulatedRig(roster, images, seed=seed)


def test_the_roster_opens_whole(tmp_path):
    folder = shutil.copytree(stock_folder(), tmp_path / "robots")
    roster = load_roster(Path(shutil.copy(SAMPLES / "game.toml", folder)))
    assert [(r.name, r.program.name, r.role, r.number, r.target) for r in roster.robots] == [
        ("hammer", "hammer.py", "hammer", 1, "lejos"),
        *((f"bug{n}", "bug.py", "bug", n + 1, "lejos") for n in (1, 2, 3)),
    ]
    game = roster.game
    assert (game.mode, game.protocol, game.difficulty, game.seconds) == ("timed", "compact", "normal", 240)
    assert (game.health, game.bump_damage, game.respawn, game.dead_seconds, game.targets) == (
        100,
        1,
        False,
        10,
        4,
    )
    assert (roster.points.target, roster.points.bug, roster.points.bump) == (10, 5, 2)
    assert roster.difficulty.hard.model_dump() == {"bug_power": 100, "stun_seconds": 3, "target_seconds": 10}
    assert (roster.simon.length, roster.simon.flash_ms, roster.simon.answer_seconds) == (8, 600, 45)


@pytest.mark.parametrize(
    "target", [Target.DIRECT, pytest.param(Target.LEJOS, marks=pytest.mark.needs("javac"))]
)
def test_its_robots_play_and_are_counted(target):
    report = Referee(old_robots(target=target, seconds=25)).play()
    assert report["bug_hits"] == report["bug_stuns"] > 0
    assert report["unsynchronised"] == report["unreported"] == []


def test_its_robots_are_counted_after_a_forced_start():
    assert stun_before_the_first_report(Mishaps(old_robots())) == (1, 1, False)
    assert carry_over(Mishaps(old_robots())) == (0, 0, True)


def test_its_robots_are_counted_or_named_whatever_happens():
    counts = Mishaps(old_robots(mode="free")).play(1, 60)
    assert counts
    assert all(count.is_honest for count in counts)
