"""Games that are made of `Rules`: their counters, commands and faults, and the example race."""

import json
import runpy

import pytest

from rcxhost.games.kit.headless import Referee
from rcxhost.games.kit.table import SimulatedRig
from rcxhost.games.registry import games_by_mode, load_roster
from rcxhost.live.commands import Keys, Press
from rcxhost.live.programs import build_robots
from rcxhost.live.protocol.flow import Stage
from rcxhost.sim.match.referee import BaseReferee
from rcxhost.sim.world import Pose, open_world
from tests.rcxhost.games.conftest import RACE

GAME = """\
from pathlib import Path
from rcxhost.games import Rules, Table, game_of
class Echo(Rules):
    mode, title, time_limit = "echo", "Echo", 20
    class Settings(Table):
        fails_at: float = 1000
    def begin(self):
        self.heard = []
        self.players[0].command = 1
    def on_count(self, player, counter):
        self.heard.append(counter)
        player.command = min(player.command + 1, 5)
    def on_tick(self):
        assert self.seconds < self.settings.fails_at, "boom"
    def report(self):
        return {"heard": self.heard}
GAME = game_of(Echo, Path(__file__).with_name("echo.toml"))
"""
ROBOT = """\
from typing import Final
from rcx import Motor, Port
from rcx.gamelink import GameLink
NUMBER: Final = 1
CLASSIC: Final = False
link, seen = GameLink(NUMBER, CLASSIC, counters=3, commands=True), 0
def obey():
    global seen
    Motor(Port.B).dc(100 if link.playing else 0)
    if link.command != seen:
        seen = link.command
        print("command", seen)
        link.count(seen % 3)
link.serve(obey)
"""


@pytest.fixture
def echo(install, tmp_path):
    (tmp_path / "echo.py").write_text(GAME)
    (tmp_path / "robot.py").write_text(ROBOT)
    roster = (
        'version = 1\ngame.mode = "echo"\nrobots.ada = { program = "robot.py", role = "car", number = 4 }\n'
    )
    (tmp_path / "echo.toml").write_text(roster)
    return install(tmp_path, echo="echo:GAME")


def rig_of(path):
    roster = load_roster(path)
    return SimulatedRig(roster, build_robots(roster), open_world(roster.world))


def test_its_own_commands_and_counters_get_through_a_lossy_link_once_each(echo, target):
    result = echo(
        "play", "--sim", "--headless", "--json", "--mode", "echo", "--target", target, "--loss", 0.3
    )
    assert json.loads(result.stdout)["heard"] == [1, 2, 0, 1, 2]
    assert "ada prints: command 5" in result.stderr


def test_they_also_go_by_the_classic_protocol(echo):
    options = ("--target", "native", "--protocol", "classic", "--seconds", 8)
    result = echo("play", "--sim", "--headless", "--json", "--mode", "echo", *options)
    assert json.loads(result.stdout)["heard"] == [1, 2, 0, 1, 2]


def test_rules_that_raise_stop_the_robots_and_name_their_line(echo, tmp_path):
    with (tmp_path / "echo.toml").open("a") as roster:
        roster.write('game.target = "direct"\necho.fails_at = 2\n')
    rig = rig_of(tmp_path / "echo.toml")
    referee = Referee(rig)
    referee.start()
    referee.wait_until(lambda: rig.table.bricks["ada"].motors[1].percent, 1)
    assert referee.wait_until(lambda: rig.game.stage is Stage.FINAL, 10)
    assert rig.table.bricks["ada"].motors[1].percent == 0
    [problem] = rig.operator_view()["problems"]
    assert (
        "'echo' failed in play" in problem["message"]
        and "echo.py:14: AssertionError: boom" in problem["message"]
    )
    assert any(event.text == "ada prints: command 1" for event in rig.game.events.recent)
    assert echo("play", "--sim", "--headless", "--mode", "echo").exit_code == 1


def test_the_race_is_played_from_any_folder_and_its_own_tests_pass(with_race, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = with_race("play", "--sim", "--headless", "--json", "--mode", "race")
    report = json.loads(result.stdout)
    assert report["winner"] in ("red", "green") and "warning" not in result.stderr
    assert all(len(times) == 3 and min(times) > 15 for times in report["lap_times"].values())
    for name, test in runpy.run_path(str(RACE / "test_rules.py")).items():
        if name.startswith("test_"):
            test()


def drive(start, legs):
    """The score of a car that is put at `start`, and given each of these keys for so many seconds."""
    rig = rig_of(games_by_mode()["race"].stock_roster)
    referee = BaseReferee(rig)
    referee.start()
    rig.arena.robots["green"].place(Pose(2.8, 0.2, 0))
    rig.arena.robots["red"].place(start)
    for keys, seconds in legs:
        rig.apply(Press(robot="red", keys=Keys(**dict.fromkeys(keys.split(), True))))
        referee.wait_until(lambda: False, seconds)
    referee.finish()
    return rig.display_view()["players"][0]["score"]


def test_a_gate_in_its_turn_scores(with_race):
    assert drive(Pose(2.6, 0.3, 1.57), [("up", 4.5)]) == 10


def test_cutting_across_to_the_line_earns_nothing(with_race):
    assert drive(Pose(0.2, 0.4, 0), [("up", 4.5)]) == 0


@pytest.mark.parametrize("reach", [0.4, 0.5, 1.4])
def test_rocking_on_the_line_earns_nothing(with_race, reach):
    assert drive(Pose(0.63, 0.4, 0), [("up", reach), ("down", reach)] * 12) == 0


def test_new_starts_a_game_that_can_be_installed_and_played(install, tmp_path):
    run = install(tmp_path)
    assert run("new", tmp_path / "Tag-2", "--game").exit_code == 0
    assert 'tag_2 = "rcxpy_tag_2:GAME"' in (tmp_path / "Tag-2/pyproject.toml").read_text()
    run = install(tmp_path / "Tag-2", tag_2="rcxpy_tag_2:GAME")
    assert "GAME OVER" in run("play", "--sim", "--headless", "--mode", "tag_2", "--seconds", 5).stdout
    for name in ("stockcar", "game", "2fast"):
        assert run("new", tmp_path / name, "--game").exit_code == 1 and not (tmp_path / name).exists()
