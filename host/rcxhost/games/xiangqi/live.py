"""A session in a thread of its own, so that nothing a page does can hold up the robots."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from rcxhost.games.xiangqi.grid import crossing_of
from rcxhost.games.xiangqi.notation import format_fen
from rcxhost.games.xiangqi.pieces import piece_name, side_of
from rcxhost.games.xiangqi.session import Session
from rcxhost.live.loop import SessionLoop

MOST_WAITING = 16


class LiveBoard(SessionLoop):
    def __init__(self, session: Session) -> None:
        super().__init__("board", MOST_WAITING)
        self.session = session
        self._publish()

    def submit(self, job: Callable[[], object]) -> Future[None]:
        """The snapshot shows the job's effect once the future is done."""

        def run() -> None:
            job()
            self.session.save()  # Before a move is shown, and before the next job can end its game.
            self._publish()

        return super().submit(run)

    def _step(self) -> None:
        self.session.step()
        self._publish()

    def _describe(self) -> dict[str, Any]:
        """The whole state as plain data. Places are the numbers of crossings."""
        session, table = self.session, self.session.table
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
            # Taken now, so that "ready" is never shown with a picture of robots on the move.
            "world": session.simulator.picture() if session.simulator and is_ready else None,
            "saved_in": str(session.autosave.path or "") if session.autosave else "",
            "is_stuck": conductor.is_stuck,
            "unplaced": sorted(conductor.unplaced),
            "robots": robots,
            "trips": [{"robot": trip.robot, "path": trip.path} for trip in conductor.trips],
            "barriers": sorted(conductor.barriers),
            "troubles": [{"message": error.message, "hint": error.hint} for error in session.troubles()],
        }
