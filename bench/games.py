"""The stock cars, the hunters and the maze: whole matches, over many seeds"""

from dataclasses import replace
from functools import cache
from typing import Any

from bench._game import built
from bench._table import print_table
from rcxc.artifact import Artifact
from rcxc.targets import Target
from rcxhost.games.hammer import sim as hammer
from rcxhost.games.hammer.roster import Role
from rcxhost.games.kit.definition import KitRoster
from rcxhost.games.kit.headless import Referee
from rcxhost.games.kit.table import SimulatedRig
from rcxhost.games.registry import load_roster
from rcxhost.live.programs import build_robots
from rcxhost.roster.linked import Protocol
from rcxhost.sim.world import open_world
from rcxhost.stock import stock_folder

SEEDS = range(1, 21)


@cache
def cars(target: Target) -> tuple[KitRoster, dict[str, Artifact]]:
    roster = load_roster(stock_folder() / "stockcar.toml").choose(target)
    assert isinstance(roster, KitRoster)
    return roster, build_robots(roster)


def play_cars(target: Target, seed: int, loss: float, seconds: float = 180) -> dict[str, Any]:
    roster, artifacts = cars(target)
    rig = SimulatedRig(roster.with_settings(seconds=seconds), artifacts, open_world(roster.world), seed, loss)
    return Referee(rig).play()


def play_hammer(
    target: Target, seed: int, role: Role, world: str = "field", seconds: float = 240
) -> dict[str, Any]:
    """Against three of that role, and with health enough to go the whole time."""
    roster, _ = built((target,) * 4, Protocol.COMPACT)
    bugs = (replace(bug, role=role, program=bug.program.with_stem(role)) for bug in roster.robots[1:])
    roster = replace(roster, robots=(roster.robots[0], *bugs)).with_settings(seconds=seconds, health=10_000)
    rig = hammer.SimulatedRig(roster, build_robots(roster), seed=seed, world=open_world(world))
    return hammer.Referee(rig).play()


def cars_row(target: Target, loss: float) -> list[object]:
    reports = [play_cars(target, seed, loss) for seed in SEEDS]
    every = [car for report in reports for car in report["cars"].values()]
    return [
        target,
        f"{loss:.0%}",
        sum(report["winner"] is not None for report in reports),
        sum(car["hits_lived"] for car in every),
        sum(abs(car["hits"] - car["hits_lived"]) for car in every),
        max(report["longest_stuck_seconds"] for report in reports),
    ]


def hammer_row(target: Target, role: Role, world: str) -> list[object]:
    reports = [play_hammer(target, seed, role, world) for seed in SEEDS]
    sums = (sum(report[key] for report in reports) for key in ("bumps", "target_hits", "bug_stuns"))
    miscounted = sum(abs(report["bug_hits"] - report["bug_stuns"]) for report in reports)
    return [world, f"three {role}s", *sums, miscounted, min(report["score"] for report in reports)]


def main() -> None:
    print(f"Each row is {len(SEEDS)} seeds.\n")
    print_table(
        ["Stock cars", "Loss", "Results", "Hits lived", "Miscounted", "Longest stuck, s"],
        (cars_row(target, loss) for target in Target if target.is_at_hand for loss in (0.0, 0.3)),
    )
    target = Target.LEJOS if Target.LEJOS.is_at_hand else Target.DIRECT
    print_table(
        ["World", "Against", "Health lost", "Targets hit", "Stuns lived", "Miscounted", "Lowest score"],
        (
            hammer_row(target, *setup)
            for setup in ((Role.BUG, "field"), (Role.HUNTER, "field"), (Role.BUG, "maze"))
        ),
    )
