"""Two hours of matches with random faults"""

import gc
import sys
from collections.abc import Iterator
from typing import NamedTuple

from bench._game import MIXED, at_hand, built
from bench._table import print_table
from rcxc.targets import Target
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.live.commands import Fault
from rcxhost.live.protocol.flow import Stage
from rcxhost.roster.linked import Protocol

SECONDS = 2 * 3600
FAULT_SECONDS = (2.0, 15.0)
CALM_SECONDS = (1.0, 10.0)
# A brick that is off forgets the hits that it had not reported.
FORGETFUL = ("switched_off", "erased")
DOUBTFUL = (*FORGETFUL, "twin")  # The PC rightly names a robot that these befall.


class Outcome(NamedTuple):
    faults: list[str]
    stuns: int
    forgotten: int  # Lived by a robot that lost its memory before its report got through.
    miscounted: int
    unreported: list[str]


def play_with_faults(referee: Referee, seed: int) -> Outcome:
    """One match with one fault after another. Only erased firmware lasts until the match is over."""
    rig, game = referee.rig, referee.rig.game
    chance = rig.timeline.random(f"faults {seed}")
    faults: list[str] = []
    erased: list[Fault] = []
    forgotten = dict.fromkeys(rig.stuns, 0)
    doubtful: set[str | None] = set()

    def play_on(seconds: tuple[float, float]) -> bool:
        return not referee.wait_until(lambda: game.stage is not Stage.PLAY, chance.uniform(*seconds))

    def uncounted(name: str) -> int:
        return len(referee.meters.stuns[name]) - game.match.bug_hits[name] - forgotten[name]

    referee.start()
    while play_on(CALM_SECONDS):
        kind = chance.choice(rig.faults())
        robot = chance.choice(kind["robots"]) if kind["robots"] else None
        fault = Fault(name=kind["name"], robot=robot)
        if any(robot == earlier.robot for earlier in erased):
            continue
        faults.append(fault.name)
        if fault.name in DOUBTFUL:
            doubtful.add(robot)
        rig.cause(fault)
        play_on(FAULT_SECONDS)
        if fault.name in FORGETFUL and robot in forgotten:
            forgotten[robot] += max(0, uncounted(robot))
        if fault.name == "erased":
            erased.append(fault)
        else:
            rig.cause(fault.model_copy(update={"on": False}))
    referee.finish()
    unreported = [proxy.name for proxy in game.flow.missing if proxy.name not in doubtful]
    stuns = sum(map(len, referee.meters.stuns.values()))
    outcome = Outcome(
        faults, stuns, sum(forgotten.values()), sum(abs(uncounted(n)) for n in forgotten), unreported
    )
    for fault in erased:
        rig.cause(fault.model_copy(update={"on": False}))
    return outcome


def rows(referee: Referee) -> Iterator[list[object]]:
    """One for each half hour."""
    timeline, matches = referee.rig.timeline, 0
    for quarter in range(1, 5):
        outcomes = []
        while timeline.now() < SECONDS * quarter / 4:
            matches += 1
            outcomes.append(play_with_faults(referee, matches))
        gc.collect()
        yield [
            f"{timeline.now() / 60:.0f}",
            len(outcomes),
            sum(len(outcome.faults) for outcome in outcomes),
            sum(outcome.stuns for outcome in outcomes),
            sum(outcome.forgotten for outcome in outcomes),
            sum(outcome.miscounted for outcome in outcomes),
            sum(len(outcome.unreported) for outcome in outcomes),
            sys.getallocatedblocks(),
        ]


def main() -> None:
    roster, artifacts = built(MIXED if at_hand(MIXED) else (Target.DIRECT,) * 4, Protocol.COMPACT)
    print(f"Targets: {', '.join(robot.target for robot in roster.robots)}.\n")
    header = ["Minutes", "Matches", "Faults", "Stuns lived", "Lost with a robot's power", "Miscounted"]
    referee = Referee(SimulatedRig(roster, artifacts, seed=1, towers=1))
    print_table([*header, "Last reports missing", "Python's memory blocks"], rows(referee))
