import json
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from bench.board import random_moves
from rcxc.targets import Target
from rcxhost.board import saved
from rcxhost.board.game import Game
from rcxhost.board.notation import format_fen
from rcxhost.cli import rcxpy as cli
from rcxhost.sim.serve import Server
from rcxhost.stock import stock_folder
from tests.rcxhost.sim.board.floor_game import AT, FloorGame

ENDING = str(stock_folder() / "ending.toml")
GENERALS = "3k5/9/9/9/9/9/9/9/9/4K4 w"


def play(*arguments):
    usual = ["play", "--sim", "--mode", "xiangqi", "--headless", "--json", "--target", "direct"]
    return CliRunner().invoke(cli, [*usual, *map(str, arguments)], catch_exceptions=False)


def test_a_short_random_game_of_32_robots_on_a_lossy_link():
    moves = random_moves(seed=1)[:5]
    game = Game(moves=moves)
    assert len(game.position.pieces()) < 32
    report = json.loads(play("--moves", " ".join(moves), "--loss", "0.1").stdout)
    assert (report["robots"], report["fen"]) == (32, format_fen(game.position))
    assert (report["collisions"], report["misplaced"]) == (0, 0)
    assert report["seconds"] > 30


def test_an_ending_is_saved_and_resumed(tmp_path):
    path = tmp_path / "game.json"
    play(ENDING, "--fen", "3k5/9/9/9/9/9/9/9/2R6/4K4 w", "--moves", "C1-C2, d9d8", "--save", path)
    report = json.loads(play(ENDING, "--resume", path, "--moves", "c2d2").stdout)
    assert (report["robots"], report["moves"], report["misplaced"]) == (3, 3, 0)
    assert (report["fen"], report["result"]) == ("9/3k5/9/9/9/9/9/3R5/9/4K4 b", "red wins by checkmate")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--moves", "b2e2 h9h7"], "move 2, h9h7, is illegal"),
        (["--moves", "b2e2 zz"], "cannot read the move 'zz'"),
        (["--fen", "9/9 w"], "bad FEN '9/9 w'"),
        (["--fen", ""], "bad FEN ''"),
        ([ENDING], "the roster has only 4 robots"),
        ([stock_folder() / "game.toml"], 'no robot with role = "piece"'),
        (["--resume", "nothing.json"], "there is no file nothing.json"),
        (["--save", ENDING], "will not save over this file"),
        (["--save", "no/such/folder/game.json"], "cannot save the game"),
    ],
)
def test_bad_input_is_named_before_anything_is_built(arguments, words):
    result = play(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert words in result.stderr
    assert "Building" not in result.stderr


def test_a_game_has_no_length_in_seconds():
    result = play("--seconds", 5)
    assert result.exit_code == 2
    assert "--seconds has no meaning in xiangqi" in result.stderr


def test_a_dead_link_ends_with_the_robots_named():
    result = play("--fen", GENERALS, "--loss", "1")
    assert result.exit_code == 1
    assert "error: no answer from robots 5, 28" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs pseudo-terminals")
def test_a_move_in_real_time_through_a_serial_port(rcxpy, tmp_path):
    game, path = FloorGame(Target.DIRECT, GENERALS), tmp_path / "game.json"
    game.hall.set_speed(1.0)
    with Server(game.hall.timeline) as server:
        port = server.add_pty(game.hall.wire)
        server.start()
        arguments = ["--port", port, "--fen", GENERALS, "--moves", "e0e1", "--save", path]
        command = [*rcxpy, "play", ENDING, *arguments, "--no-browser", "--http-port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout.readline().startswith("http://127.0.0.1:")
                deadline = time.monotonic() + 90
                while saved.load(path).conductor.stances[2].crossing != AT["e1"]:
                    assert time.monotonic() < deadline
                    time.sleep(0.2)
            finally:
                process.terminate()
            assert "robot 2 (red general) on e0, facing north" in process.stderr.read()
    assert process.returncode == 0
    assert game.hall.bodies[2].travelled == pytest.approx(0.3, abs=0.03)
