"""Simulated games with the stock robots, built once."""

from dataclasses import replace

from rcxc.targets import Target
from rcxhost.games.hammer.sim import Referee, SimulatedRig
from rcxhost.live.commands import Fault
from tests.firmware_src.builds import build_once
from tests.rcxhost.games.hammer.paper import stock_roster


def artifacts(roster):
    return {artifact.name: artifact for artifact in build_once(roster.requests())}


def roster_on(target="direct", **settings):
    """`target` may be a list, with one for each robot."""
    roster = stock_roster(**settings)
    targets = target if isinstance(target, list) else [target] * len(roster.robots)
    return replace(
        roster,
        robots=tuple(replace(r, target=Target(t)) for r, t in zip(roster.robots, targets, strict=True)),
    )


class Game(Referee):
    def __init__(self, roster=None, **options):
        roster = roster or roster_on()
        super().__init__(SimulatedRig(roster, artifacts(roster), **options))
        self.game, self.bodies = self.rig.game, self.rig.arena.robots

    def run(self, seconds):
        self.wait_until(lambda: False, seconds)

    def fault(self, name, robot=None, on=True):
        self.rig.cause(Fault(name=name, robot=robot, on=on))

    def is_told(self, kind, timeout=30):
        return self.wait_until(lambda: any(p.kind == kind for p in self.game.problems.current), timeout)

    def stun(self, name):
        """By hand, as soon as it is awake."""
        assert self.wait_until(
            lambda: not self.rig.stuns[name].is_stunned and any(self.bodies[name].wheels), 10
        )
        self.bodies[name].hit_shield()
        self.run(0.5)

    def ends_exactly(self):
        self.finish()
        report = self.report()
        assert (report["bug_hits"], report["unreported"]) == (report["bug_stuns"], [])
        return report
