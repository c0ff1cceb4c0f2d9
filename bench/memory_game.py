"""The memory game, played by the autopilot"""

from bench._game import MODELLED, built
from bench._table import print_table
from rcxc.targets import Target
from rcxhost.games.hammer.roster import Mode
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.roster.linked import Protocol

SEEDS = range(1, 4)


def row(target: Target) -> list[object]:
    roster, artifacts = built((target,) * 4, Protocol.COMPACT)
    roster = roster.with_settings(mode=Mode.SIMON)
    reports = [Referee(SimulatedRig(roster, artifacts, seed=seed)).play() for seed in SEEDS]
    won = sum(report["won"] for report in reports)
    return [target, f"{won} of {len(SEEDS)}", f"{max(report['seconds'] for report in reports):.0f}"]


def main() -> None:
    print_table(["Target", "Won", "Longest game, simulated s"], map(row, MODELLED))
