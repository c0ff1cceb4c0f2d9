"""`xiangqi/` holds a game that release 1 saved, and the four pieces of `ending.toml` as it built them."""

from pathlib import Path

from rcx.boardcodes import Heading
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.grid import Stance
from rcxhost.games.xiangqi.messenger import Messenger
from rcxhost.games.xiangqi.notation import format_fen
from rcxhost.games.xiangqi.session import Session
from rcxhost.games.xiangqi.sim import Hall
from tests.rcxhost.games.xiangqi.sim.floor_game import AT

SAMPLES = Path(__file__).parent / "xiangqi"
CHARIOT = 3


def test_a_saved_game_opens_whole():
    table = saved.load(SAMPLES / "game.json")
    assert list(map(str, table.game.moves)) == ["c1c2", "d9d8"]
    assert format_fen(table.game.position) == "9/3k5/9/9/9/9/9/2R6/9/4K4 w"
    assert table.cast == {1: "k", 2: "p", 3: "R", 4: "K"}
    assert table.whereabouts(2).startswith("robot 2 (black soldier) on the margin")
    assert table.whereabouts(CHARIOT) == "robot 3 (red chariot) on c2, facing north"


def test_flashed_pieces_play_and_can_be_stopped_and_placed():
    table = saved.load(SAMPLES / "game.json")
    images = {number: (SAMPLES / f"piece{number}.rcx").read_bytes() for number in table.cast}
    hall = Hall(images, table.conductor.stances, loss=0.1)
    session = Session(table, Messenger([hall.tower]), ["c2c7"], simulator=hall)
    while hall.bodies[CHARIOT].travelled < 0.2:
        assert hall.timeline.now() < 60
        session.step()
    session.place(CHARIOT, Stance(AT["b5"], Heading.EAST))
    session.play_script(print)
    assert (hall.misplaced(table.goals), hall.collisions) == ([], 0)
