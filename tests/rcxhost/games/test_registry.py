"""A game that rcxpy has never heard of needs one line in the registry, and nothing else."""

import importlib
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from rcxhost.cli import play, rcxpy
from rcxhost.games import registry

GAME = """
from __future__ import annotations
from dataclasses import dataclass
from pathlib import Path
import click
from rcxhost.games.interface import Game
from rcxhost.games.options import SECONDS
from rcxhost.roster import Roster
from rcxhost.roster.settings import GameTable
from rcxhost.tomlfile.tables import Table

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
def run(tmp_path, monkeypatch):
    (tmp_path / "relay.py").write_text(GAME, encoding="utf-8")
    (tmp_path / "relay.toml").write_text(ROSTER, encoding="utf-8")
    (tmp_path / "runner.py").write_text(
        "from typing import Final\nNUMBER: Final = 1\nprint(NUMBER)\n", "utf-8"
    )
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        patch.setattr(registry, "_BUNDLED", (*registry._BUNDLED, "relay:GAME"))
        importlib.reload(play)
        yield lambda *arguments: CliRunner().invoke(rcxpy, list(map(str, arguments)), catch_exceptions=False)
    del sys.modules["relay"]
    importlib.reload(play)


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
