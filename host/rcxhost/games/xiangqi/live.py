"""A session in a thread of its own, so that nothing a page does can hold up the robots."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from rcxhost.background import Background, Jobs
from rcxhost.games.xiangqi.grid import crossing_of
from rcxhost.games.xiangqi.notation import format_fen
from rcxhost.games.xiangqi.pieces import piece_name, side_of
from rcxhost.games.xiangqi.session import Session

MOST_WAITING = 16


class LiveBoard(Background):
    """Other threads read `view`, and act only through `submit`."""

    def __init__(self, session: Session) -> None:
        super().__init__("board")
        self.session = session
        self.view = _describe(session)
        self._jobs = Jobs(MOST_WAITING)

    def submit(self, job: Callable[[], object]) -> Future[None]:
        """The job runs between two exchanges, and `view` shows its effect once the future is done."""

        def run() -> None:
            job()
            self.session.save()  # Before a move is shown, and before the next job can end its game.
            self.view = _describe(self.session)

        return self._jobs.submit(run)

    def _work(self) -> None:
        while not self._stopping.is_set():
            for _ in range(len(self._jobs)):
                self._jobs.do_next()
            self.session.step()
            self.view = _describe(self.session)


def _describe(session: Session) -> dict[str, Any]:
    """The whole state as plain data. Places are the numbers of crossings."""
    table = session.table
    game, conductor = table.game, table.conductor
    silent = conductor.silent
    is_ready = conductor.is_settled and not session.script
    robots = [
        {
            "number": number,
            "kind": piece.lower(),
            "side": side_of(piece),
            "name": piece_name(piece),
            "crossing": conductor.stances[number].crossing,
            "heading": conductor.stances[number].heading,
            "goal": goal.crossing if (goal := table.goals[number]) else None,
            "needs_help": number in conductor.lost or number in silent or number == conductor.no_way,
        }
        for number, piece in table.cast.items()
    ]
    return {
        "fen": format_fen(game.position),
        "turn": game.position.turn,
        "in_check": game.in_check,
        "outcome": str(game.outcome or ""),
        "moves": " ".join(map(str, game.moves)),
        "first_turn": game.start.turn,
        "last_move": [crossing_of(square) for square in game.moves[-1]] if game.moves else [],
        "legal": [[crossing_of(start), crossing_of(end)] for start, end in game.legal_moves],
        "is_ready": is_ready,
        # Taken at the same moment, so that "ready" is never shown with a picture of robots on the move.
        "world": session.simulator.picture() if session.simulator and is_ready else None,
        "saved_in": str(session.autosave.path or "") if session.autosave else "",
        "is_stuck": conductor.is_stuck,
        "unplaced": sorted(conductor.unplaced),
        "robots": robots,
        "trips": [{"robot": trip.robot, "path": trip.path} for trip in conductor.trips],
        "barriers": sorted(conductor.barriers),
        "troubles": [{"message": error.message, "hint": error.hint} for error in session.troubles()],
    }
