import os
import sys

import pytest

from rcxc.errors import UserError
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.autosave import Autosave
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.notation import OPENING, parse_fen
from rcxhost.games.xiangqi.table import ChessTable

ENDING = parse_fen("3k5/9/9/9/9/9/9/9/4R4/4K4 w")


def table_after(moves=""):
    table = ChessTable.set_up(OPENING, range(1, 33))
    table.resume(Game(OPENING, moves.split()))
    return table


def saving(table, path, whole_game=None):
    autosave = Autosave(table, print)
    autosave.use(path, whole_game or table.game)
    return autosave


def games_in(folder):
    return {path.name: " ".join(map(str, saved.load(path).game.moves)) for path in folder.iterdir()}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "game.json"
    path.write_text(saved.to_text(table_after("b2e2 h9g7")), encoding="utf-8")
    return path


def test_each_new_game_gets_a_file_of_its_own_with_its_first_move(path):
    table = saved.load(path)
    with saving(table, path) as autosave:
        for moves in ("b2e2 h9g7 a0a1", "", "e0e1"):
            table.new_game()
            autosave.save()
            for move in moves.split():
                table.game.play(move)
                autosave.save()
    expected = {"game.json": "b2e2 h9g7", "game-2.json": "b2e2 h9g7 a0a1", "game-3.json": "e0e1"}
    assert games_in(path.parent) == expected


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (Game(OPENING, ["b2e2", "h9g7", "a0a1"]), {"game.json": "b2e2 h9g7 a0a1"}),
        (Game(OPENING, ["b2e2"]), {"game.json": "b2e2 h9g7", "game-2.json": "b2e2"}),
        (Game(ENDING, ["e1e2"]), {"game.json": "b2e2 h9g7", "game-2.json": "e1e2"}),
    ],
)
def test_a_game_taken_up_on_the_page_shares_the_file_only_if_it_holds_all_its_moves(path, game, expected):
    table = saved.load(path)
    with saving(table, path):
        table.resume(game)
    assert games_in(path.parent) == expected


def test_a_game_that_is_played_again_from_the_start_leaves_the_file_until_it_has_caught_up(path):
    table, whole_game = table_after(), Game(OPENING, ["b2e2", "h9g7", "a0a1"])
    with saving(table, path, whole_game) as autosave:
        for move in whole_game.moves:
            assert games_in(path.parent) == {"game.json": "b2e2 h9g7"}
            table.game.play(str(move))
            autosave.save()
    assert games_in(path.parent) == {"game.json": "b2e2 h9g7 a0a1"}


def test_two_games_never_share_a_file(path):
    with saving(saved.load(path), path), pytest.raises(UserError, match="another rcxpy is using"):
        saving(saved.load(path), path)
    with pytest.raises(UserError, match="holds another game"):
        saving(table_after("b2e2"), path)
    with saving(saved.load(path), path) as autosave:
        assert autosave.path == path


@pytest.mark.parametrize("text", ["my notes", saved.to_text(table_after("b2e2 h9g7 a0a1"))], ids=len)
def test_a_file_that_something_else_has_changed_is_left_alone(path, text):
    with saving(saved.load(path), path):
        path.write_text(text, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == text
    assert len(saved.load(path.with_name("game-2.json")).game.moves) == 2


def test_a_deleted_file_is_written_again(path):
    with saving(saved.load(path), path):
        path.unlink()
    assert games_in(path.parent) == {"game.json": "b2e2 h9g7"}


def test_moves_that_cannot_be_saved_are_in_the_message(path):
    table = saved.load(path)
    with pytest.raises(UserError, match="cannot save the game") as raised, saving(table, path):
        table.game.play("a0a1")
        path.unlink()
        path.parent.rmdir()
    assert "b2e2 h9g7 a0a1" in raised.value.hint


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes")
def test_only_ordinary_files_are_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", tmp_path):
        with pytest.raises(UserError, match="not an ordinary file"):
            saving(table_after(), path)
