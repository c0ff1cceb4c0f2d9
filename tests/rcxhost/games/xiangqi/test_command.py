import json
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

from bench.board import random_moves
from rcxc.targets import Target
from rcxhost.cli import rcxpy as cli
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.notation import format_fen
from rcxhost.sim.serve import Server
from rcxhost.stock import stock_folder
from rcxhost.storage import sole_writer
from tests.rcxhost.games.hammer.page.live import wait_for
from tests.rcxhost.games.xiangqi.sim.floor_game import AT, FloorGame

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
    before = path.read_bytes()
    report = json.loads(play(ENDING, "--resume", path, "--moves", "c2d2").stdout)
    assert path.read_bytes() == before
    assert (report["robots"], report["moves"], report["misplaced"]) == (3, 3, 0)
    assert (report["fen"], report["result"]) == ("9/3k5/9/9/9/9/9/3R5/9/4K4 b", "red wins by checkmate")


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture
def play_on_page(monkeypatch, data_folder):
    """Stops as with Ctrl-C, once the moves are made."""

    def serve(site, **_):
        wait_for(lambda: site._board.snapshot()["is_ready"])

    def play_on_page(*arguments):
        arguments = ["play", ENDING, "--sim", *map(str, arguments)]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False)

    monkeypatch.setattr("rcxhost.web.server.serve", serve)
    return play_on_page


def moves_in(path):
    return " ".join(map(str, saved.load(path).game.moves))


def test_a_game_on_the_page_is_saved_unasked_and_goes_on_in_its_file(play_on_page, data_folder):
    path = data_folder / "xiangqi" / "game-1.json"
    assert f"saved in {path}" in play_on_page("--fen", GENERALS, "--moves", "e0e1").stderr
    play_on_page("--resume", path, "--moves", "d9d8")
    assert (list(path.parent.iterdir()), moves_in(path)) == ([path], "e0e1 d9d8")


def test_a_file_in_use_is_refused_for_saving_and_copied_for_resuming(play_on_page, tmp_path, data_folder):
    path = tmp_path / "game.json"
    play(ENDING, "--fen", GENERALS, "--moves", "e0e1", "--save", path)
    with sole_writer(path):
        refused = play_on_page("--resume", path, "--save", path)
        assert (refused.exit_code, data_folder.exists()) == (1, False)
        assert "another rcxpy is using" in refused.stderr
        assert "goes on in a new file" in play_on_page("--resume", path, "--moves", "d9d8").stderr
    assert (moves_in(path), moves_in(data_folder / "xiangqi" / "game-1.json")) == ("e0e1", "e0e1 d9d8")


def test_a_headless_run_saves_nothing_unasked(data_folder):
    assert play("--fen", GENERALS, "--moves", "e0e1").exit_code == 0
    assert not data_folder.exists()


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
