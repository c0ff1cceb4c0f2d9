"""Positions as FEN, and moves as ICCS."""

import re
from collections import Counter

from rcxc.errors import UserError
from rcxhost.games.xiangqi.pieces import (
    EMPTY,
    FILE_LETTERS,
    FILES,
    KINDS,
    RANKS,
    Move,
    Side,
    piece_name,
    square_name,
)
from rcxhost.games.xiangqi.rules import Position, may_stand

OPENING_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w"
FULL_SET = Counter(letter for letter in OPENING_FEN.split()[0] if letter.isalpha())
OTHER_LETTERS = str.maketrans("heHE", "nbNB")
TURNS = {"w": Side.RED, "r": Side.RED, "b": Side.BLACK}
LONGEST_FEN = 200
ICCS = re.compile(r"([a-i])([0-9])-?([a-i])([0-9])", re.IGNORECASE | re.ASCII)


def quoted(text: str, longest: int = 100) -> str:
    return repr(text if len(text) <= longest else text[:longest] + "...")


def parse_move(text: str) -> Move:
    if (match := ICCS.fullmatch(text.strip())) is None:
        raise UserError(
            f"cannot read the move {quoted(text, 20)}",
            "write two points, each a file a-i and a rank 0-9, as in b2e2 or B2-E2",
        )
    start, end = (int(match[n + 1]) * FILES + FILE_LETTERS.index(match[n].lower()) for n in (1, 3))
    return Move(start, end)


def split_moves(text: str) -> list[str]:
    return text.replace(",", " ").split()


def format_fen(position: Position) -> str:
    ranks = (position.board[rank * FILES : (rank + 1) * FILES] for rank in reversed(range(RANKS)))
    placement = re.sub(f"{re.escape(EMPTY)}+", lambda run: str(len(run[0])), "/".join(ranks))
    return f"{placement} {'w' if position.turn is Side.RED else 'b'}"


def parse_fen(text: str) -> Position:
    """Red moves first if no side is named. The counters that may follow are not needed."""
    try:
        position = _read(text)
        _check(position)
    except ValueError as error:
        raise UserError(
            f"bad FEN {quoted(text)}: {error}", f'the opening position is "{OPENING_FEN}"'
        ) from None
    return position


def _read(text: str) -> Position:
    if len(text) > LONGEST_FEN:
        raise ValueError(f"it is longer than {LONGEST_FEN} characters")
    placement, *fields = text.split() or [""]
    ranks = placement.translate(OTHER_LETTERS).split("/")
    if len(ranks) != RANKS:
        raise ValueError(f"it needs {RANKS} ranks with '/' between them, and has {len(ranks)}")
    turn = TURNS.get(fields[0].lower()) if fields else Side.RED
    if turn is None:
        raise ValueError(f"the side to move must be w (red) or b (black), not {fields[0]!r}")
    if len(fields) > 5 or not all(field == "-" or field.isdecimal() for field in fields[1:]):
        raise ValueError("only dashes and move counters may follow the side to move")
    return Position("".join(_read_rank(rank, number) for number, rank in enumerate(reversed(ranks))), turn)


def _read_rank(text: str, number: int) -> str:
    squares = ""
    for letter in text:
        if letter in "123456789":
            squares += EMPTY * int(letter)
        elif letter in FULL_SET:
            squares += letter
        else:
            raise ValueError(
                f"{letter!r} is no piece; the letters are {' '.join(KINDS)}, in capitals for red"
            )
    if len(squares) != FILES:
        raise ValueError(f"rank {number} ({text!r}) has {len(squares)} points instead of {FILES}")
    return squares


def _check(position: Position) -> None:
    pieces = position.pieces()
    for side in Side:
        if side.piece("k") not in position.board:
            raise ValueError(f"there is no {side} general")
    for piece, count in Counter(pieces.values()).items():
        if count > FULL_SET[piece]:
            raise ValueError(f"there are {count} {piece_name(piece)}s, and a set has {FULL_SET[piece]}")
    for square, piece in pieces.items():
        if not may_stand(piece, square):
            raise ValueError(f"the {piece_name(piece)} can never stand on {square_name(square)}")
    if (checker := position.checker(position.turn.other)) is not None:
        if position.board[checker] in "kK":
            raise ValueError("the generals face each other on an open file")
        raise ValueError(f"{position.turn} is to move, but the {position.turn.other} general is in check")


OPENING = parse_fen(OPENING_FEN)
