"""What the game's benchmarks share."""

from dataclasses import replace
from functools import cache
from typing import Any

from rcxc.artifact import Artifact
from rcxc.targets import Target
from rcxhost.games.hammer.roster import HammerRoster
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.games.registry import load_roster
from rcxhost.live.programs import build_robots
from rcxhost.platforms import PLATFORMS
from rcxhost.roster.linked import Protocol
from rcxhost.stock import ROSTER_NAME, stock_folder

# Those with a fast model. Hours of play on the emulated processor would take hours.
MODELLED = [target for target in Target if PLATFORMS[target].virtual_machine and target.is_at_hand]
MIXED = (Target.LEJOS, Target.DIRECT, Target.NQC, Target.NATIVE)


@cache
def built(targets: tuple[Target, ...], protocol: Protocol) -> tuple[HammerRoster, dict[str, Artifact]]:
    """The stock hammer on the first target, and a stock bug on each of the others."""
    roster = load_roster(stock_folder() / ROSTER_NAME)
    assert isinstance(roster, HammerRoster)
    hammer, bug = roster.robots[:2]
    robots = [replace(hammer, target=targets[0])]
    robots += [replace(bug, name=f"bug{n}", number=n + 1, target=t) for n, t in enumerate(targets[1:], 1)]
    roster = replace(roster, robots=tuple(robots)).with_settings(protocol=protocol)
    return roster, build_robots(roster)


def play(
    targets: tuple[Target, ...],
    seed: int,
    protocol: Protocol = Protocol.COMPACT,
    seconds: float = 240,
    loss: float = 0.0,
) -> dict[str, Any]:
    roster, artifacts = built(targets, protocol)
    return Referee(
        SimulatedRig(roster.with_settings(seconds=seconds), artifacts, seed=seed, loss=loss)
    ).play()


def at_hand(targets: tuple[Target, ...]) -> bool:
    return all(target.is_at_hand for target in targets)
