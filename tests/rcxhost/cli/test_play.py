import json
import shutil
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from rcxhost.cli import rcxpy as cli
from rcxhost.games.hammer.sim.table import HammerTable
from rcxhost.sim.serve import HAS_PTYS, Server
from rcxhost.stock import stock_folder
from tests.rcxhost.games.hammer.sim.rigs import artifacts, roster_on

TWO_ROBOTS = """
version = 1
[robots]
hammer = { program = "hammer.py", role = "hammer", number = 1 }
bug = { program = "bug.py", role = "bug", number = 2 }
"""

# The real command, with a player and an operator in place of the page.
WITHOUT_A_PAGE = """
import sys
from rcxhost.cli import main
from rcxhost.games import Setup
from rcxhost.live.protocol import flow
from rcxhost.live.commands import Control
from rcxhost.live.commands import Keys, Press

def show(setup, site):
    session = site._session
    session.subscribe(lambda event: print(event.text, flush=True))
    session.send(Press(robot="hammer", keys=Keys(left=True)))
    for button in sys.stdin:
        session.send(Control(type=button.strip()))

flow.GET_READY_SECONDS = 0.2
Setup.serve = show
main()
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = shutil.copytree(stock_folder(), tmp_path / "robots")
    (folder / "game.toml").write_text(TWO_ROBOTS, encoding="utf-8")
    monkeypatch.chdir(folder)
    return folder


def play(*arguments):
    return CliRunner().invoke(cli, ["play", *arguments], catch_exceptions=False)


def test_a_headless_match_reports_every_field_and_falls_back_without_a_jdk(folder, monkeypatch):
    monkeypatch.setattr("rcxc.targets.find_tool", lambda name: None)
    result = play("--sim", "--headless", "--seconds", "5", "--json")
    report = json.loads(result.stdout)
    assert (report["target"], report["seconds"]) == ("direct", 5)
    means = [
        f"{m}_ms{end}"
        for m in ("key_to_motor", "hit_to_score", "dark_to_turn")
        for end in ("", "_count", "_p95")
    ]
    for key in ("score", "health", "target_hits", "bug_hits", "bug_stuns", *means):
        assert isinstance(report[key], int | float)
    assert "no javac" in result.stderr


def test_with_every_packet_lost_the_match_ends_and_names_the_robots(folder, monkeypatch):
    monkeypatch.setattr("rcxhost.sim.match.referee.PATIENCE", 4)
    result = play("--sim", "--headless", "--seconds", "1", "--loss", "1", "--target", "direct")
    assert "Final score 0" in result.stdout
    assert "no answer before the start from hammer, bug" in result.stderr


def test_a_robot_that_crashes_is_reported_with_its_line(folder, monkeypatch):
    monkeypatch.setattr("rcxhost.sim.match.referee.PATIENCE", 4)
    source = (folder / "hammer.py").read_text(encoding="utf-8")
    crash = source.replace("    chassis.drive(", "    assert not link.playing\n    chassis.drive(")
    (folder / "hammer.py").write_text(crash, encoding="utf-8")
    result = play("--sim", "--headless", "--seconds", "1", "--target", "direct")
    assert (result.exit_code, "hammer.py:" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("--headless", 2, "needs --sim"),
        ("--sim --json", 2, "needs --headless"),
        ("--sim --dacta x", 2, "leave out their ports"),
        ("--sim --loss 1.5", 2, "--loss"),
        ("--sim --seconds nan", 2, "not a number"),
        ("--sim --moves b2e2", 2, "needs --mode xiangqi"),
        ("--sim --mode xiangqi --protocol classic", 2, "no meaning in xiangqi"),
        ("--sim nowhere.toml", 1, "there is no file nowhere.toml"),
        ("--sim --protocol classic --target direct", 1, "classic protocol needs leJOS"),
    ],
)
def test_wrong_usage_and_wrong_input_get_a_message(folder, arguments, status, message):
    result = play(*arguments.split())
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr


@pytest.mark.skipif(not HAS_PTYS, reason="needs pseudo-terminals")
def test_a_match_in_real_time_through_pyserial_and_a_signal_in_the_next(folder):
    roster = roster_on(bugs=1)
    table = HammerTable(roster)
    for name, artifact in artifacts(roster).items():
        table.bricks[name].load(artifact)
        table.start(name)
    table.timeline.speed = 1.0
    hammer, bug = table.arena.robots.values()

    with Server(table.timeline) as server:
        ports = ["--port", server.add_pty(table.towers[0]), "--dacta", server.add_pty(table.box)]
        server.start()

        def lamps():
            return [number for number in (1, 2, 3, 4) if table.arena.is_lit(number)]

        def wait_for(condition):
            deadline = time.monotonic() + 60
            while not (result := server.call(condition)):
                assert time.monotonic() < deadline
                assert game.poll() is None
                time.sleep(0.02)
            return result

        def press(button):
            print(button, file=game.stdin, flush=True)

        def read(words):
            return next(line for line in game.stdout if words in line)

        def is_playing():
            return hammer.wheels == (-8, 8) and any(bug.wheels) and lamps()

        command = [sys.executable, "-c", WITHOUT_A_PAGE, "play", "--target", "direct", *ports]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as game:
            try:
                press("start")
                (lit,) = wait_for(is_playing)
                server.call(lambda: (bug.hit_shield(), table.box.set_pressed(lit, True)))
                read("is hit")
                wait_for(lambda: not any(bug.wheels))
                press("end")
                assert read("final") == "final score 15\n"
                press("start")
                wait_for(is_playing)
                game.terminate()
                assert game.wait(60) == 0
            finally:
                game.kill()
        time.sleep(0.5)  # Well short of the silence after which robots stop by themselves.
        assert server.call(lambda: (hammer.wheels, bug.wheels, lamps())) == ((0, 0), (0, 0), [])
