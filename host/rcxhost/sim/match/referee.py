"""Stands in for the operator, in a match that nobody watches."""

import math
from collections.abc import Callable
from typing import Any, Generic

from rcxhost.live.commands import Control
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.rig import GameT
from rcxhost.sim.match.rig import VirtualRig

PATIENCE = 60.0  # Seconds that the referee waits for the robots before it forces the game on.


class BaseReferee(Generic[GameT]):
    def __init__(self, rig: VirtualRig[GameT]) -> None:
        self.rig = rig
        self.unsynchronised: list[str] = []

    def play(self) -> dict[str, Any]:
        """One whole match."""
        self.start()
        self.wait_until(lambda: self.rig.game.stage is not Stage.PLAY)
        self.finish()
        return self.report()

    def start(self) -> None:
        game = self.rig.game
        self.rig.apply(Control(type="start"))
        self.unsynchronised = []
        if not self.wait_until(lambda: game.stage is Stage.PLAY, PATIENCE):
            self.unsynchronised = [proxy.name for proxy in game.flow.missing]
            self.rig.apply(Control(type="force_start"))
            self.wait_until(lambda: game.stage is Stage.PLAY)

    def finish(self) -> None:
        self.rig.apply(Control(type="end"))
        if not self.wait_until(lambda: self.rig.game.stage is Stage.FINAL, PATIENCE):
            self.rig.apply(Control(type="force_end"))

    def wait_until(self, done: Callable[[], object], timeout: float = math.inf) -> bool:
        deadline = self.rig.timeline.now() + timeout
        while not done():
            if self.rig.timeline.now() >= deadline:
                return False
            self.rig.step()
        return True

    def report(self) -> dict[str, Any]:
        game = self.rig.game
        targets = {robot.target.value for robot in game.roster.robots}
        return {
            "target": targets.pop() if len(targets) == 1 else "mixed",
            "protocol": game.roster.game.protocol.value,
            "seed": self.rig.timeline.seed,
            "unsynchronised": self.unsynchronised,
            "unreported": [proxy.name for proxy in game.flow.missing],
        }
