"""Reaction times in the game"""

from collections.abc import Sequence
from typing import Any

from bench._game import at_hand, play
from bench._table import print_table
from rcxc.targets import Target
from rcxhost.roster.linked import Protocol

SEEDS = range(1, 6)
SECONDS = 120
METERS = ("key_to_motor_ms", "hit_to_score_ms", "dark_to_turn_ms")
SETUPS = (
    (Protocol.CLASSIC, Target.LEJOS, 4, 0.0),
    (Protocol.COMPACT, Target.NATIVE, 4, 0.0),
    (Protocol.COMPACT, Target.LEJOS, 4, 0.0),
    (Protocol.COMPACT, Target.DIRECT, 4, 0.0),
    (Protocol.COMPACT, Target.NQC, 4, 0.0),
    (Protocol.COMPACT, Target.LEJOS, 8, 0.0),
    (Protocol.COMPACT, Target.DIRECT, 8, 0.0),
    (Protocol.COMPACT, Target.LEJOS, 4, 0.3),
    (Protocol.COMPACT, Target.DIRECT, 4, 0.3),
)


def pooled(reports: Sequence[dict[str, Any]], meter: str) -> str:
    count = sum(report[f"{meter}_count"] for report in reports)
    mean = sum(report[meter] * report[f"{meter}_count"] for report in reports) / max(count, 1)
    return f"{mean:.0f} ({max(report[f'{meter}_p95'] for report in reports):.0f}; {count})"


def main() -> None:
    print(f"One hammer and its bugs, {len(SEEDS)} seeds of {SECONDS} s. Each cell is the mean in ms")
    print("(the worst seed's 95th percentile; the number of samples).\n")

    def row(protocol: Protocol, target: Target, robots: int, loss: float) -> list[object]:
        reports = [play((target,) * robots, seed, protocol, SECONDS, loss) for seed in SEEDS]
        return [protocol, target, robots, f"{loss:.0%}", *(pooled(reports, meter) for meter in METERS)]

    print_table(
        ["Protocol", "Target", "Robots", "Loss", "Key to motor", "Hit to score", "Dark floor to turning"],
        (row(*setup) for setup in SETUPS if at_hand((setup[1],))),
    )
