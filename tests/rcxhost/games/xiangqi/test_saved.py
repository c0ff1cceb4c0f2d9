import json

import pytest

from rcxc.errors import UserError
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.autosave import Autosave
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.notation import OPENING, parse_fen
from rcxhost.games.xiangqi.table import ChessTable, cast_for


@pytest.fixture
def table():
    table = ChessTable.set_up(OPENING, range(1, 33))
    table.resume(Game(OPENING, ["b2b9", "a9b9"]))
    return table


def test_a_game_comes_back_as_it_was(table, tmp_path):
    with Autosave(table, print) as autosave:
        autosave.use(tmp_path / "game.json", table.game)
    again = saved.load(tmp_path / "game.json")
    assert (again.game.moves, again.cast, again.goals) == (table.game.moves, table.cast, table.goals)
    assert again.conductor.stances == table.conductor.stances
    assert [path.name for path in tmp_path.iterdir()] == ["game.json"]


def test_a_new_game_after_a_resumed_ending_brings_back_the_whole_set(table):
    table.resume(Game(parse_fen("3k5/9/9/9/9/9/9/9/4R4/4K4 w")))
    table.new_game()
    assert table.game.position == OPENING
    assert None not in table.goals.values()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved(table, encoding):
    text = saved.to_text(table)
    assert saved.to_text(saved.from_text(text.replace("\n", "\r\n").encode(encoding), "game")) == text


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda game: game.update(version=2), "format version 2"),
        (lambda game: game.pop("version"), "version is missing"),
        (lambda game: game.update(version="1"), "not a whole number"),
        (lambda game: game.pop("format"), "not a saved Xiangqi game"),
        (lambda game: game.update(moves=["b2b7"]), "b2b7, is illegal"),
        (lambda game: game.update(start="x"), "bad FEN"),
        (lambda game: game["robots"].pop(), "no robot plays the red chariot that starts on i0"),
        (lambda game: game["robots"][0].update(row=12), "robots.0.row"),
        (lambda game: game["robots"][0].update(column=2), "one number or one place"),
        (lambda game: game["robots"][0].update(number=2), "one number or one place"),
        (lambda game: game.update(robots=[]), "damaged"),
    ],
)
def test_a_wrong_file_is_refused_and_never_overwritten(table, tmp_path, change, words):
    game, path = json.loads(saved.to_text(table)), tmp_path / "game.json"
    change(game)
    path.write_text(json.dumps(game), encoding="utf-8")
    for use in (saved.load, lambda path: Autosave(table, print).use(path, table.game)):
        with pytest.raises(UserError, match=words):
            use(path)
    assert json.loads(path.read_text(encoding="utf-8")) == game


@pytest.mark.parametrize(
    "data", [b"", b"\xff\xfe\xfd", b"[" * 50_000, b"9" * 50_000, b" " * 200_000], ids=len
)
def test_junk_is_refused(data):
    with pytest.raises(UserError, match="saved"):
        saved.from_text(data, "game")


def test_which_robot_plays_which_piece():
    ending = parse_fen("3k5/9/9/9/9/9/9/9/4R4/4K4 w")
    assert cast_for(ending, [9, 2, 4, 12]) == {2: "k", 4: "R", 9: "K"}
    assert cast_for(ending, range(1, 33)) == {5: "k", 24: "R", 28: "K"}
    with pytest.raises(UserError, match=r"3 pieces.* only 2"):
        cast_for(ending, [1, 2])
