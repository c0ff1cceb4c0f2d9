"""A game that rcxpy has never heard of needs an entry point, and nothing else."""

import json
import re
import subprocess
import sys

import pytest

GAME = """
from __future__ import annotations
from dataclasses import dataclass
from pathlib import Path
import click
from rcxhost.games import Game, GameTable, Roster, Table
from rcxhost.games.options import SECONDS

class Settings(GameTable):
    seconds: float = 60

class Track(Table):
    laps: int = 3

@dataclass(frozen=True, kw_only=True)
class RelayRoster(Roster):
    modes = ("relay",)
    roles = {"runner": 2}
    game: Settings
    track: Track

def play(roster, setup, seconds, lane):
    robots = [artifact.name for artifact in setup.build(roster.requests())]
    report = {"seconds": roster.game.seconds, "laps": roster.track.laps, "lane": lane, "robots": robots}
    setup.report(report, "")

GAME = Game(RelayRoster, Path(__file__).with_name("relay.toml"), play, (SECONDS, click.Option(["--lane"])))
"""
ROSTER = """version = 1
game = { mode = "relay", target = "direct" }
track = { laps = 5 }
robots.ada = { program = "runner.py", role = "runner", number = 2 }
"""


@pytest.fixture
def run(tmp_path, install):
    (tmp_path / "relay.py").write_text(GAME, encoding="utf-8")
    (tmp_path / "relay.toml").write_text(ROSTER, encoding="utf-8")
    (tmp_path / "runner.py").write_text(
        "from typing import Final\nNUMBER: Final = 1\nprint(NUMBER)\n", "utf-8"
    )
    return install(tmp_path, relay="relay:GAME")


def test_it_gets_its_mode_roster_and_options(run):
    result = run("play", "--sim", "--headless", "--json", "--mode", "Relay", "--seconds", 9, "--lane", "left")
    assert json.loads(result.stdout) == {"seconds": 9, "laps": 5, "lane": "left", "robots": ["ada"]}


def test_options_stay_with_their_games(run):
    assert "--lane needs --mode relay" in run("play", "--sim", "--lane", "left").stderr
    assert "--dacta has no meaning in relay" in run("play", "--sim", "--mode", "relay", "--dacta", "x").stderr


def test_its_roster_is_checked_by_its_own_rules(run, tmp_path):
    path = tmp_path / "relay.toml"
    assert run("check", path).exit_code == 0
    path.write_text(ROSTER.replace("laps", "lapps"), encoding="utf-8")
    assert "did you mean 'laps'" in run("check", path).stderr
    path.write_text(ROSTER.replace("number = 2", "number = 3"), encoding="utf-8")
    assert "must be at most 2" in run("check", path).stderr


def test_listing_the_games_loads_no_simulator_and_no_server():
    code = "import sys, rcxhost.cli.play; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"rcxhost.sim", "rcxhost.web", "rcxhost.live", "aiohttp", "pymunk"} & set(loaded.split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x = 1\nimport no_such_module", "broken.py:2: ModuleNotFoundError"),
        ("def f(:", "broken.py:1: SyntaxError"),
        ("import sys\nsys.exit(3)", "broken.py:2: SystemExit"),
        ("GAME = 3", "must name a rcxhost.games.Game"),
        ("from rcxhost.games.stockcar.command import GAME", "has the mode 'stockcar' already"),
    ],
)
def test_a_game_that_fails_to_load_is_named_and_the_others_still_work(run, install, tmp_path, text, words):
    (tmp_path / "broken.py").write_text(text)
    run = install(tmp_path, relay="relay:GAME", broken="broken:GAME")
    result = run("play", "--sim", "--mode", "broken")
    assert (
        result.exit_code == 1
        and "the game 'broken' failed to load" in result.stderr
        and words in result.stderr
    )
    result = run("play", "--sim", "--headless", "--json", "--mode", "relay")
    assert result.exit_code == 0 and "warning: the game 'broken'" in result.stderr


def test_an_exception_in_its_play_gives_its_name_and_line(install, run, tmp_path):
    (tmp_path / "faulty.py").write_text(GAME.replace('setup.report(report, "")', "report['nothing']"))
    result = install(tmp_path, faulty="faulty:GAME")("play", "--sim", "--headless", "--mode", "relay")
    assert result.exit_code == 1 and re.search(
        r"'faulty' failed in play at .*faulty.py:\d+: KeyError", result.stderr
    )
