from random import Random

import pytest

from rcxc.errors import UserError
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.notation import OPENING, OPENING_FEN, format_fen, parse_fen, parse_move
from rcxhost.games.xiangqi.pieces import SQUARES, Move, Side
from rcxhost.games.xiangqi.reasons import why_illegal
from rcxhost.games.xiangqi.rules import perft


@pytest.mark.parametrize(("depth", "count"), [(1, 44), (2, 1920), (3, 79666)])
def test_move_counts_from_the_opening(depth, count):
    assert perft(OPENING, depth) == count


@pytest.mark.parametrize(
    ("fen", "move", "reason"),
    [
        (OPENING_FEN, "e5e6", "no piece on e5"),
        (OPENING_FEN, "a6a5", "it is red's turn"),
        (OPENING_FEN, "a0a0", "must leave"),
        (OPENING_FEN, "a0b0", "red horse on b0 is on the same side"),
        (OPENING_FEN, "a0a5", "red soldier on a3 is in the way"),
        (OPENING_FEN, "a0b1", "chariot moves along one line"),
        (OPENING_FEN, "b0d1", "horse's leg is blocked by the red elephant on c0"),
        (OPENING_FEN, "b0b1", "a horse moves"),
        (OPENING_FEN, "b2b7", "exactly one screen, and here there are none"),
        (OPENING_FEN, "b2b8", "jumps only to capture"),
        (OPENING_FEN, "d0c1", "advisor must stay in the palace"),
        (OPENING_FEN, "e0d1", "general moves one step along a line"),
        (OPENING_FEN, "a3b3", "before it has crossed the river"),
        (OPENING_FEN, "a3a2", "never moves backward"),
        ("3k5/9/9/9/9/9/9/9/3N5/2B1K4 w", "c0e2", "elephant's eye is blocked by the red horse on d1"),
        ("3k5/9/9/9/9/2B6/9/9/9/4K4 w", "c4e6", "cannot cross the river"),
        ("3k5/9/9/9/9/9/9/4K4/9/9 w", "e2e3", "general must stay in the palace"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w", "e0d0", "face each other"),
        ("4k4/9/9/9/9/9/9/4N4/9/4K4 w", "e2d4", "face each other"),
        ("3k5/4r4/9/9/9/9/9/4N4/9/4K4 w", "e2d4", "would be in check from the black chariot on e8"),
        ("3k5/4c4/9/9/9/9/9/9/R8/4K4 w", "a1e1", "would be in check from the black cannon on e8"),
        ("3k5/9/9/9/9/9/9/3n5/R8/4K4 w", "a1a2", "still be in check from the black horse on d2"),
        ("3k5/9/9/9/9/9/9/9/R8/4Kp3 w", "a1a2", "still be in check from the black soldier on f0"),
        ("3k5/r8/9/p8/9/9/P8/C8/9/4K4 w", "a2a8", "here there are 2"),
    ],
)
def test_an_illegal_move_is_refused_with_its_reason(fen, move, reason):
    game = Game(parse_fen(fen))
    with pytest.raises(UserError, match=f"move 1, {move}, is illegal: .*{reason}"):
        game.play(move)
    assert (game.moves, format_fen(game.position)) == ([], fen)


def test_blocking_the_horses_leg_answers_its_check():
    assert not Game(parse_fen("3k5/9/9/9/9/9/9/3n5/R8/4K4 w"), ["a1d1"]).outcome


def test_reasons_and_the_move_generator_agree_through_a_random_game():
    random, game = Random(3), Game()
    while len(game.moves) < 60 and not game.outcome:
        moves = (Move(start, end) for start in game.position.pieces() for end in SQUARES)
        assert {move for move in moves if why_illegal(game.position, move) is None} == set(game.legal_moves)
        assert parse_fen(format_fen(game.position)) == game.position
        game.play(str(random.choice(game.legal_moves)))


@pytest.mark.parametrize(
    ("fen", "moves", "outcome"),
    [
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w", "a1d1", "red wins by checkmate"),
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w", "a1a8", "red wins by stalemate"),
        (OPENING_FEN, "a0a1 a9a8 a1a0 a8a9 a0a1 a9a8 a1a0 a8a9", "draw by threefold repetition"),
    ],
)
def test_how_games_end(fen, moves, outcome):
    *before, last = moves.split()
    game = Game(parse_fen(fen), before)
    assert game.outcome is None
    game.play(last)
    assert (str(game.outcome), game.legal_moves) == (outcome, [])
    with pytest.raises(UserError, match="the game is over"):
        game.play("e0e1")


def test_other_spellings():
    assert parse_move("B2-E2") == parse_move(" b2e2 ") == Move(19, 22)
    assert parse_fen(OPENING_FEN.translate(str.maketrans("nbNB", "heHE")) + " - - 0 1\r\n") == OPENING
    assert parse_fen(OPENING_FEN[:-2]) == parse_fen(OPENING_FEN[:-1] + "R") == OPENING
    assert parse_fen(OPENING_FEN[:-1] + "b").turn is Side.BLACK


@pytest.mark.parametrize("text", ["", "b2", "j2e2", "b2e10", "b2--e2", "b\u0662e2", "\u01312e2", "C2=5"])
def test_an_unreadable_move(text):
    with pytest.raises(UserError, match="cannot read the move"):
        parse_move(text)


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("", "needs 10 ranks"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w", "has 8"),
        ("3k5/9/9/9/9/9/9/9/9/4K5 w", "rank 0 .* has 10 points"),
        ("3k5/9/9/9/9/9/9/9/9/4K3Q w", "'Q' is no piece"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 x", "side to move"),
        ("3k5/9/9/9/9/9/9/9/9/4K4 w moves e0e1", "only dashes"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "no black general"),
        ("3k5/9/9/9/9/9/9/9/9/RRR1K4 w", "3 red chariots"),
        ("3k5/9/9/9/9/9/9/9/9/K8 w", "red general can never stand on a0"),
        ("3k5/9/9/9/2B6/9/9/9/9/4K4 w", "red elephant can never stand on c5"),
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "face each other"),
        ("3k5/9/9/9/9/9/9/9/9/3RK4 w", "black general is in check"),
        ("9/" * 10**5, "longer than"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_fen_is_named_with_its_fault(fen, reason):
    with pytest.raises(UserError, match=f"bad FEN .*{reason}"):
        parse_fen(fen)
