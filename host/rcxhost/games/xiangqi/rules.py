"""How the pieces move."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rcxhost.games.xiangqi.pieces import EMPTY, FILES, SQUARES, Move, Side, shifted, side_of

STRAIGHT = ((0, 1), (1, 0), (0, -1), (-1, 0))
DIAGONAL = ((1, 1), (1, -1), (-1, -1), (-1, 1))
HORSE = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
SLIDERS = "rcRC"


@cache
def rays(square: int) -> tuple[tuple[int, ...], ...]:
    """The squares in each of the four straight directions, nearest first."""
    lines = (
        (shifted(square, files * n, ranks * n) for n in range(1, FILES + 1)) for files, ranks in STRAIGHT
    )
    return tuple(tuple(end for end in line if end is not None) for line in lines)


@cache
def steps(piece: str, square: int) -> dict[int, int | None]:
    """Where a piece that does not slide may go, each with the square that must be empty: its leg or eye."""
    side = side_of(piece)
    forward = 1 if side is Side.RED else -1
    offsets = {
        "k": STRAIGHT,
        "a": DIAGONAL,
        "b": tuple((2 * files, 2 * ranks) for files, ranks in DIAGONAL),
        "n": HORSE,
        "p": ((0, forward),) if side.is_home(square) else ((0, forward), (1, 0), (-1, 0)),
    }[piece.lower()]
    found = {}
    for files, ranks in offsets:
        end = shifted(square, files, ranks)
        if end is not None and may_stand(piece, end):
            found[end] = shifted(square, int(files / 2), int(ranks / 2)) if piece in "bnBN" else None
    return found


def may_stand(piece: str, square: int) -> bool:
    side = side_of(piece)
    if piece in "kaKA":
        return side.is_palace(square)
    if piece in "pP":
        return side.own_rank(square) >= 3
    return piece not in "bB" or side.is_home(square)


@cache
def _leapers(side: Side, square: int) -> tuple[tuple[str, int, int | None], ...]:
    """From where this side's horses and soldiers, the only steppers that reach a palace, attack a square."""
    return tuple(
        (piece, start, steps(piece, start)[square])
        for piece in (side.piece("n"), side.piece("p"))
        for start in SQUARES
        if square in steps(piece, start)
    )


class Position(NamedTuple):
    board: str  # One letter for each square.
    turn: Side

    def pieces(self) -> dict[int, str]:
        return {square: piece for square, piece in enumerate(self.board) if piece != EMPTY}

    def after(self, move: Move) -> "Position":
        board = list(self.board)
        board[move.end], board[move.start] = board[move.start], EMPTY
        return Position("".join(board), self.turn.other)

    def reach(self, start: int) -> Iterator[int]:
        """Where the piece on `start` can go, if its own general's safety is left aside."""
        board, piece = self.board, self.board[start]
        is_own = str.isupper if piece.isupper() else str.islower
        if piece not in SLIDERS:
            for end, between in steps(piece, start).items():
                if (between is None or board[between] == EMPTY) and not is_own(board[end]):
                    yield end
            return
        for ray in rays(start):
            screens_needed = int(piece in "cC")
            screens = 0
            for end in ray:
                if board[end] == EMPTY:
                    if not screens:
                        yield end
                elif screens < screens_needed:
                    screens += 1
                else:
                    if not is_own(board[end]):
                        yield end
                    break

    def checker(self, side: Side) -> int | None:
        """The square of a piece that attacks this side's general, as the other does down an open file."""
        board, enemy = self.board, side.other
        general = board.index(side.piece("k"))
        attackers = (enemy.piece("rk"), enemy.piece("c"))
        for ray in rays(general):
            screens = 0
            for square in ray:
                if board[square] != EMPTY:
                    if board[square] in attackers[screens]:
                        return square
                    if screens:
                        break
                    screens = 1
        for piece, start, leg in _leapers(enemy, general):
            if board[start] == piece and (leg is None or board[leg] == EMPTY):
                return start
        return None

    def legal_moves(self) -> list[Move]:
        moves = (
            Move(start, end)
            for start, piece in self.pieces().items()
            if side_of(piece) is self.turn
            for end in self.reach(start)
        )
        return [move for move in moves if self.after(move).checker(self.turn) is None]


def perft(position: Position, depth: int) -> int:
    """How many games of `depth` moves start here: the usual check of a move generator."""
    moves = position.legal_moves()
    return len(moves) if depth == 1 else sum(perft(position.after(move), depth - 1) for move in moves)
