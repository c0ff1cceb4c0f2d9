"""The stock roster, flashed to blank emulated bricks, plays a match in which every stun is counted."""

from dataclasses import replace

import click

from rcxc.targets import Target
from rcxhost.flash import Reporter, flash_program, load_firmware
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.games.registry import load_roster
from rcxhost.link.towers import Tower
from rcxhost.live.programs import build_robots
from rcxhost.roster.linked import Protocol
from rcxhost.sim import VirtualTower
from rcxhost.stock import ROSTER_NAME, stock_folder

METERS = ("key_to_motor_ms", "hit_to_score_ms", "dark_to_turn_ms")
# The robots' targets, which repeat, the protocol, and whether every other brick is modelled.
SETUPS = (
    ((Target.DIRECT,), Protocol.COMPACT, False),
    ((Target.LEJOS,), Protocol.COMPACT, False),
    ((Target.LEJOS,), Protocol.CLASSIC, False),
    ((Target.LEJOS, Target.LEJOS, Target.DIRECT, Target.DIRECT), Protocol.COMPACT, True),
)
SETTLING_SECONDS = 1.5  # For the download's jingle.


class Agreeing(Reporter):
    def confirm(self, question):
        return True


class EmulatedRig(SimulatedRig):
    """`firmware` has a file for each robot that is to be emulated, by its name."""

    def __init__(self, roster, artifacts, firmware, seed):
        self._firmware = firmware
        super().__init__(roster, artifacts, seed=seed)

    def _download(self, robot, artifact, reporter):
        brick = self.table.bricks[robot.name]
        if robot.name not in self._firmware:
            brick.load(artifact)
            self.adopt(artifact)
            return ""
        with brick.head_start() as air:
            brick.emulate()
            tower = Tower(VirtualTower(air), air.timeline)
            holds = flash_program(
                tower, artifact, Agreeing(), firmware=self._firmware[robot.name], is_rehearsal=True
            )
            air.timeline.sleep(SETTLING_SECONDS + air.timeline.random(robot.name).random())
        self.adopt(artifact)
        return holds


def check(paths, seed, seconds):
    files, are_right = {target: load_firmware(path) for target, path in paths.items()}, []
    click.echo("\nMean reaction times in ms, each with its number of samples.\n")
    click.echo("| Match | Bricks | Stuns counted | Key to motor | Hit to score | Dark floor to turning |")
    click.echo("|---|---|---|---|---|---|")
    for targets, protocol, is_mixed in SETUPS:
        if set(targets) <= set(files):
            roster = _roster(targets, protocol, seconds)
            artifacts, title = build_robots(roster), f"{' and '.join(dict.fromkeys(targets))}, {protocol}"
            firmware = {robot.name: files[robot.target] for robot in roster.robots[:: 1 + is_mixed]}
            kind = "half emulated" if is_mixed else "emulated"
            are_right.append(_play(title, kind, EmulatedRig(roster, artifacts, firmware, seed)))
            are_right.append(_play(title, "modelled", SimulatedRig(roster, artifacts, seed=seed)))
    return all(are_right)


def _roster(targets, protocol, seconds):
    roster = load_roster(stock_folder() / ROSTER_NAME)
    robots = tuple(replace(each, target=targets[n % len(targets)]) for n, each in enumerate(roster.robots))
    return replace(roster, robots=robots).with_settings(protocol=protocol, seconds=seconds)


def _play(title, kind, rig):
    report = Referee(rig).play()
    times = " | ".join(f"{report[meter]:.0f} ({report[f'{meter}_count']})" for meter in METERS)
    click.echo(f"| {title} | {kind} | {report['bug_hits']} of {report['bug_stuns']} | {times} |")
    problems = [
        *map(str, rig.program_faults),
        *(f"{name} did not join the match" for name in report["unsynchronised"]),
        *(f"{name} did not report at the end" for name in report["unreported"]),
    ]
    if not report["bug_stuns"]:
        problems.append("no bug was stunned, so the match shows nothing: try another seed")
    if report["bug_hits"] != report["bug_stuns"]:
        problems.append("the PC's count of stuns is wrong")
    for problem in problems:
        click.echo(problem)
    return not problems
