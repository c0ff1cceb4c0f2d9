"""Board mode: move counts, an opening on each target, and random games on a lossy link"""

import time
from collections.abc import Mapping, Sequence
from random import Random

from bench._game import MODELLED
from bench._table import print_table
from rcxc.artifact import Artifact
from rcxc.targets import Target
from rcxhost.games.registry import load_roster
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.messenger import Messenger
from rcxhost.games.xiangqi.notation import OPENING
from rcxhost.games.xiangqi.rules import perft
from rcxhost.games.xiangqi.session import Session
from rcxhost.games.xiangqi.sim import Hall, build_pieces
from rcxhost.games.xiangqi.table import ChessTable
from rcxhost.stock import stock_folder

NUMBERS = range(1, 33)
PERFT = (44, 1920, 79666, 3290240)
OPENING_MOVES = ("b2e2", "h9g7", "h0g2", "i9h9", "i0h0")
SEEDS_PER_TARGET = 2
MOVES, LOSS = 40, 0.1


def random_moves(seed: int) -> list[str]:
    """Where a capture is possible it is made half the time, since captures are the hard part."""
    random, game = Random(seed), Game()
    while len(game.moves) < MOVES:
        captures = [move for move in game.legal_moves if move.end in game.position.pieces()]
        game.play(str(random.choice(captures if captures and random.random() < 0.5 else game.legal_moves)))
        game = Game() if game.outcome else game
    return [str(move) for move in game.moves]


def play(images: Mapping[int, Artifact], moves: Sequence[str], seed: int, loss: float) -> list[object]:
    start = time.process_time()
    table = ChessTable.set_up(OPENING, NUMBERS)
    hall = Hall(images, table.conductor.stances, seed, loss)
    Session(table, Messenger([hall.tower]), moves).play_script(lambda line: None)
    cpu = time.process_time() - start
    return [round(hall.timeline.now()), f"{cpu:.1f}", hall.collisions, len(hall.misplaced(table.goals))]


def main() -> None:
    print_table(
        ["Depth", "Moves", "Known"], [(n, perft(OPENING, n), known) for n, known in enumerate(PERFT, 1)]
    )
    roster = load_roster(stock_folder() / "xiangqi.toml")
    images, built = {}, {}
    for target in (target for target in Target if target.is_at_hand):
        start = time.perf_counter()
        images[target] = build_pieces(roster.choose(target), NUMBERS)
        built[target] = [target, images[target][1].usage[0].used, f"{time.perf_counter() - start:.1f}"]
    results = ["Simulated s", "CPU s", "Collisions", "Misplaced"]
    openings = (built[target] + play(images[target], OPENING_MOVES, seed=0, loss=0.0) for target in images)
    print_table(["Five moves, 32 robots", "Bytes", "Build of 32, s", *results], openings)
    games = (
        [target, seed, *play(images[target], random_moves(seed), seed, LOSS)]
        for seed, target in enumerate(MODELLED * SEEDS_PER_TARGET)
    )
    print_table([f"{MOVES} random moves, {LOSS:.0%} loss", "Seed", *results], games)
