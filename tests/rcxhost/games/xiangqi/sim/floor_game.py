"""Real piece images on the lined floor, under the real conductor."""

from functools import cache

from rcxhost.games.registry import load_roster
from rcxhost.games.xiangqi.grid import SQUARE_AT, crossing_name
from rcxhost.games.xiangqi.messenger import Messenger
from rcxhost.games.xiangqi.notation import parse_fen
from rcxhost.games.xiangqi.session import Session
from rcxhost.games.xiangqi.sim import Hall, build_pieces
from rcxhost.games.xiangqi.table import ChessTable
from rcxhost.stock import stock_folder

AT = {crossing_name(crossing): crossing for crossing in SQUARE_AT}
NUMBERS = range(1, 6)


@cache
def images(target):
    return build_pieces(load_roster(stock_folder() / "xiangqi.toml").choose(target), NUMBERS)


class FloorGame:
    def __init__(self, target, fen, is_attended=False, **settings):
        self.table = ChessTable.set_up(parse_fen(fen), NUMBERS)
        self.conductor = self.table.conductor
        self.hall = Hall(images(target), self.conductor.stances, **settings)
        self.session = Session(
            self.table, Messenger([self.hall.tower]), simulator=self.hall if is_attended else None
        )

    def robot_on(self, name):
        return next(robot for robot, stance in self.conductor.stances.items() if stance.crossing == AT[name])

    def run_until(self, condition, seconds=120):
        deadline = self.hall.timeline.now() + seconds
        while not condition():
            assert self.hall.fault is None
            assert self.hall.timeline.now() < deadline, self.session.troubles()
            self.session.step()

    def start(self, move):
        self.run_until(lambda: self.conductor.is_settled)
        self.table.move(move)

    def play(self, moves=""):
        self.session.script.extend(moves.split())
        self.session.play_script(print)
        assert (self.hall.collisions, self.hall.misplaced(self.table.goals)) == (0, [])
