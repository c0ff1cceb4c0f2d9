"""A game that is made of `Rules`, on virtual bricks."""

from collections.abc import Mapping
from random import Random

from rcxc.artifact import Artifact
from rcxhost.games.kit.definition import KitRoster
from rcxhost.games.kit.director import KitDirector, KitRig
from rcxhost.live.events import Event
from rcxhost.live.protocol.flow import Stage
from rcxhost.roster import Robot
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.match.rig import VirtualRig, towers_of
from rcxhost.sim.match.table import SimulatedTable
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Body, Plan, World
from rcxhost.sim.world.fitting import fit


class KitTable(SimulatedTable):
    def __init__(
        self, roster: KitRoster, artifacts: Mapping[str, Artifact], world: World, towers: int
    ) -> None:
        self.simulation = roster.simulation(world, roster.settings)
        self._artifacts, self._starts = artifacts, iter(world.plan.starts)
        super().__init__(roster, world, towers)

    def _give_body(self, robot: Robot, brick: Brick, chance: Random) -> None:
        usual = fit(self._artifacts[robot.name].devices, self.arena.plan.body)
        Body(self.arena, robot.name, brick, self.simulation.chassis(robot, usual), next(self._starts, None))


class SimulatedRig(VirtualRig[KitDirector], KitRig):
    table: KitTable

    def __init__(
        self,
        roster: KitRoster,
        artifacts: Mapping[str, Artifact],
        plan: Plan,
        seed: int = 0,
        loss: float = 0.0,
        towers: int = 1,
        trace: bool = False,
    ) -> None:
        game, table = (
            KitDirector(roster),
            KitTable(roster, artifacts, World(Timeline(seed), plan, seed), towers),
        )
        super().__init__(game, towers_of(table, trace))
        self._set_up(table, artifacts, loss)

    def _on_event(self, event: Event) -> None:
        super()._on_event(event)
        if event.kind == "stage" and (event.data["before"], event.data["stage"]) == (
            Stage.GET_READY,
            Stage.PLAY,
        ):
            with self.game.guarded():
                self.table.simulation.begin(self.game.rules)
