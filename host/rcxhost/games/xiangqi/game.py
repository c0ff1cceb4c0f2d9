"""One game: its moves so far, and how it ends. Tournament rules on chasing are not applied."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rcxc.errors import UserError
from rcxhost.games.xiangqi.notation import OPENING, parse_move
from rcxhost.games.xiangqi.pieces import Move, Side
from rcxhost.games.xiangqi.reasons import why_illegal
from rcxhost.games.xiangqi.rules import Position

MOST_MOVES = 2000


class Outcome(NamedTuple):
    winner: Side | None
    cause: str

    def __str__(self) -> str:
        return f"{self.winner} wins by {self.cause}" if self.winner else f"draw by {self.cause}"


class Game:
    def __init__(self, start: Position = OPENING, moves: Iterable[str] = ()) -> None:
        self.start = self.position = start
        self.moves: list[Move] = []
        self._seen = Counter([start])
        self._judge()
        for text in moves:
            self.play(text)

    @property
    def in_check(self) -> bool:
        return self.position.checker(self.position.turn) is not None

    def play(self, text: str) -> Move:
        """Make a move given as ICCS, or raise `UserError` with the reason and change nothing."""
        move = parse_move(text)
        reason = f"the game is over ({self.outcome})" if self.outcome else why_illegal(self.position, move)
        if reason is None and len(self.moves) >= MOST_MOVES:
            reason = f"a game has at most {MOST_MOVES} moves"
        if reason is not None:
            raise UserError(f"move {len(self.moves) + 1}, {text.strip()}, is illegal: {reason}")
        self.position = self.position.after(move)
        self.moves.append(move)
        self._seen[self.position] += 1
        self._judge()
        return move

    def _judge(self) -> None:
        self.legal_moves = self.position.legal_moves()
        self.outcome: Outcome | None = None
        if not self.legal_moves:
            # Unlike in Western chess, a side that cannot move has lost.
            self.outcome = Outcome(self.position.turn.other, "checkmate" if self.in_check else "stalemate")
        elif self._seen[self.position] >= 3:
            self.outcome, self.legal_moves = Outcome(None, "threefold repetition"), []
