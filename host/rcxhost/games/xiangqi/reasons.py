"""Why a move is illegal, in words for the player."""

from rcxhost.games.xiangqi.pieces import EMPTY, FILES, Move, piece_name, side_of, square_name
from rcxhost.games.xiangqi.rules import SLIDERS, Position, rays, steps

SHAPES = {
    "k": "the general moves one step along a line",
    "a": "an advisor moves one step diagonally",
    "b": "an elephant moves exactly two steps diagonally",
    "n": "a horse moves one step along a line and then one diagonally outward",
    "r": "a chariot moves along one line",
    "c": "a cannon moves along one line",
    "p": "a soldier moves one step forward, or sideways once it has crossed the river",
}


def why_illegal(position: Position, move: Move) -> str | None:
    """None if the move is legal."""
    piece, victim = position.board[move.start], position.board[move.end]
    if piece == EMPTY:
        return f"there is no piece on {square_name(move.start)}"
    if side_of(piece) is not position.turn:
        return f"it is {position.turn}'s turn, and that is {_named(position, move.start)}"
    if move.start == move.end:
        return "a piece must leave its point"
    if victim != EMPTY and side_of(victim) is position.turn:
        return f"{_named(position, move.end)} is on the same side"
    if move.end not in position.reach(move.start):
        return _why_not_slide(position, move) if piece in SLIDERS else _why_not_step(position, move)
    after = position.after(move)
    if (checker := after.checker(position.turn)) is None:
        return None
    if after.board[checker] in "kK":
        return "the generals would face each other on an open file"
    verb = "be" if position.checker(position.turn) is None else "still be"
    return f"the {position.turn} general would {verb} in check from {_named(after, checker)}"


def _named(position: Position, square: int) -> str:
    return f"the {piece_name(position.board[square])} on {square_name(square)}"


def _why_not_slide(position: Position, move: Move) -> str:
    kind = position.board[move.start].lower()
    ray = next((ray for ray in rays(move.start) if move.end in ray), None)
    if ray is None:
        return SHAPES[kind]
    between = [square for square in ray[: ray.index(move.end)] if position.board[square] != EMPTY]
    if kind == "c" and position.board[move.end] != EMPTY:
        return f"a cannon captures over exactly one screen, and here there are {len(between) or 'none'}"
    blocked = f"{_named(position, between[0])} is in the way"
    return blocked + ("; a cannon jumps only to capture" if kind == "c" else "")


def _why_not_step(position: Position, move: Move) -> str:
    piece = position.board[move.start]
    kind = piece.lower()
    if (between := steps(piece, move.start).get(move.end)) is not None:
        part = "horse's leg" if kind == "n" else "elephant's eye"
        return f"the {part} is blocked by {_named(position, between)}"
    files = abs(move.end % FILES - move.start % FILES)
    ranks = position.turn.own_rank(move.end) - position.turn.own_rank(move.start)
    match kind, files, ranks:
        case ("k", 1, 0) | ("k", 0, 1 | -1):
            return "the general must stay in the palace"
        case "a", 1, 1 | -1:
            return "an advisor must stay in the palace"
        case "b", 2, 2:
            return "an elephant cannot cross the river"
        case "p", 1, 0:
            return "a soldier cannot move sideways before it has crossed the river"
        case "p", 0, -1:
            return "a soldier never moves backward"
    return SHAPES[kind]
