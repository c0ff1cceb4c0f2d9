"""The hammer game on the simulator: its table and control box, and the stuns that the bodies show."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rcxc.artifact import Artifact
from rcxhost.dacta import ControlBox
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.rig import HammerRig
from rcxhost.games.hammer.roster import BUGS, HammerRoster
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.games.hammer.sim.faults import HammerFaults
from rcxhost.games.hammer.sim.stuns import StunWatcher
from rcxhost.games.hammer.sim.table import HammerTable
from rcxhost.live.protocol.flow import Stage
from rcxhost.roster import Robot
from rcxhost.sim.match.rig import VirtualRig, towers_of
from rcxhost.sim.world import Plan

STUN_MARGIN = 0.5  # A player may keep a bug still after its stun; it is not drawn dizzy for that.


class SimulatedRig(VirtualRig[Game], HammerRig):
    table: HammerTable
    arena: Arena

    def __init__(
        self,
        roster: HammerRoster,
        artifacts: Mapping[str, Artifact],
        *,
        seed: int = 0,
        loss: float = 0.0,
        towers: int = 1,
        has_box: bool = True,
        trace: bool = False,
        world: Plan | None = None,
    ) -> None:
        table = HammerTable(roster, seed, towers, world)
        timeline, virtual_towers = table.timeline, towers_of(table, trace)
        box = ControlBox(table.box.open, timeline, "the virtual box's port") if has_box else None
        super().__init__(Game(roster, timeline.random("game"), has_box=has_box), virtual_towers, box)
        self.stuns = {
            robot.name: StunWatcher(table.bug(robot.name), table.arena, timeline, partial(self.roams, robot))
            for robot in roster.robots
            if robot.role in BUGS
        }
        self._set_up(table, artifacts, loss, HammerFaults)

    def roams(self, robot: Robot) -> bool:
        """Whether the game leaves this bug to itself just now."""
        game = self.game
        is_steered = robot.name in game.match.players or (
            game.operator_steers is not None and game.operator_steers.name == robot.name
        )
        return game.stage is Stage.PLAY and game.match.bugs_roam and not is_steered

    def scene(self) -> dict[str, Any]:
        scene = super().scene()
        longest = self.game.roster.difficulty[self.game.difficulty].stun_seconds + STUN_MARGIN
        stunned = {name for name, s in self.stuns.items() if s.is_stunned and s.seconds_since_stun < longest}
        for robot in scene["robots"]:
            robot["stunned"] = robot["name"] in stunned
        return scene

    def _get_ready(self) -> None:
        super()._get_ready()
        for watcher in self.stuns.values():
            watcher.reset()
        if not self.game.match.bugs_roam:
            self.table.park([name for name in self.stuns if name not in self.game.match.players])
