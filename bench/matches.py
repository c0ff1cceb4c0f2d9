"""Four-minute matches: exact counts, roaming and the simulator's speed"""

import time

from bench._game import MIXED, at_hand, built, play
from bench._table import print_table
from rcxc.targets import Target
from rcxhost.roster.linked import Protocol

LEJOS, DIRECT, NQC = ((target,) * 4 for target in (Target.LEJOS, Target.DIRECT, Target.NQC))
NATIVE = (Target.NATIVE,) * 4
# The robots' targets, the protocol, the share of packets lost each way, and the number of seeds.
SETUPS = (
    (NQC, Protocol.COMPACT, 0.0, 20),
    (DIRECT, Protocol.COMPACT, 0.0, 3),
    (LEJOS, Protocol.COMPACT, 0.0, 3),
    (LEJOS, Protocol.CLASSIC, 0.0, 2),
    (NATIVE, Protocol.COMPACT, 0.0, 1),
    (MIXED, Protocol.COMPACT, 0.0, 2),
    (NQC, Protocol.COMPACT, 0.3, 2),
    (DIRECT, Protocol.COMPACT, 0.3, 2),
    (LEJOS, Protocol.COMPACT, 0.3, 2),
    (LEJOS, Protocol.CLASSIC, 0.3, 2),
)


def row(targets: tuple[Target, ...], protocol: Protocol, loss: float, seeds: int) -> list[object]:
    built(targets, protocol)
    began = time.process_time()
    reports = [play(targets, seed, protocol, loss=loss) for seed in range(1, seeds + 1)]
    speed = sum(report["seconds"] for report in reports) / (time.process_time() - began)
    return [
        reports[0]["target"],
        protocol,
        f"{loss:.0%}",
        f"{sum(report['outcome'] == 'time' for report in reports)} of {seeds}",
        sum(report["target_hits"] for report in reports),
        sum(report["bug_stuns"] for report in reports),
        sum(abs(report["bug_hits"] - report["bug_stuns"]) for report in reports),
        f"{max(report['longest_stuck_seconds'] for report in reports):.1f}",
        f"{sum(report['share_on_black'] for report in reports) / seeds:.1%}",
        f"{speed:.2g}" if speed < 10 else f"{speed:.0f}",
    ]


def main() -> None:
    print(
        "One hammer and three bugs. The speed is seconds of play for each second of CPU, with the flashing.\n"
    )
    header = ["Target", "Protocol", "Loss", "Went the full time", "Targets hit", "Stuns lived", "Miscounted"]
    print_table(
        [*header, "Longest stuck, s", "On black", "Times real time"],
        (row(*setup) for setup in SETUPS if at_hand(setup[0])),
    )
