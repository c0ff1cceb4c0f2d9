"""The board's geometry and its pieces.

A square is `rank * 9 + file`, with rank 0 on Red's side. A piece is its FEN letter: capitals are Red.
"""

from enum import StrEnum
from typing import NamedTuple

FILES, RANKS = 9, 10
SQUARES = range(FILES * RANKS)
FILE_LETTERS = "abcdefghi"
EMPTY = "."

KINDS = {
    "k": "general",
    "a": "advisor",
    "b": "elephant",
    "n": "horse",
    "r": "chariot",
    "c": "cannon",
    "p": "soldier",
}


class Side(StrEnum):
    RED = "red"
    BLACK = "black"

    @property
    def other(self) -> "Side":
        return Side.BLACK if self is Side.RED else Side.RED

    def piece(self, kind: str) -> str:
        return kind.upper() if self is Side.RED else kind

    def own_rank(self, square: int) -> int:
        """The rank counted from this side's own edge."""
        return square // FILES if self is Side.RED else RANKS - 1 - square // FILES

    def is_home(self, square: int) -> bool:
        """Whether the square is on this side's bank of the river."""
        return self.own_rank(square) < RANKS // 2

    def is_palace(self, square: int) -> bool:
        return self.own_rank(square) <= 2 and 3 <= square % FILES <= 5


class Move(NamedTuple):
    start: int
    end: int

    def __str__(self) -> str:
        return square_name(self.start) + square_name(self.end)


def side_of(piece: str) -> Side:
    return Side.RED if piece.isupper() else Side.BLACK


def piece_name(piece: str) -> str:
    return f"{side_of(piece)} {KINDS[piece.lower()]}"


def square_name(square: int) -> str:
    return f"{FILE_LETTERS[square % FILES]}{square // FILES}"


def shifted(square: int, files: int, ranks: int) -> int | None:
    file, rank = square % FILES + files, square // FILES + ranks
    return rank * FILES + file if 0 <= file < FILES and 0 <= rank < RANKS else None
