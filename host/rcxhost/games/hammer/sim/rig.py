"""Virtual bricks, towers and a control box, wired to an arena and to the real game loop."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.dacta import ControlBox
from rcxhost.flash import Reporter, flash_program
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.rig import HammerRig
from rcxhost.games.hammer.roster import HammerRoster, Role
from rcxhost.games.hammer.sim.faults import Faults
from rcxhost.games.hammer.sim.stuns import StunWatcher
from rcxhost.games.hammer.sim.table import SimulatedTable
from rcxhost.link.towers import Tower
from rcxhost.live.commands import Fault
from rcxhost.live.events import Event
from rcxhost.live.programs import summary
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.rig import TICK
from rcxhost.platforms import PLATFORMS
from rcxhost.roster import Robot
from rcxhost.sim.brick.happenings import Faulted, Started
from rcxhost.sim.world import Plan

STUN_MARGIN = 0.5  # A player may keep a bug still after its stun; it is not drawn dizzy for that.


class SimulatedRig(HammerRig):
    """Flashes the robots over the virtual tower, and starts them. Set `timeline.speed` to watch it live."""

    is_simulated = True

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
        self.table = table = SimulatedTable(roster, seed, towers, world)
        self.timeline = table.timeline
        self.arena = table.arena
        virtual_towers = [Tower(wire, self.timeline, name=wire.name, trace=trace) for wire in table.towers]
        box = ControlBox(table.box.open, self.timeline, "the virtual box's port") if has_box else None
        super().__init__(Game(roster, self.timeline.random("game"), has_box=has_box), virtual_towers, box)
        self.program_faults: list[UserError] = []
        self.stuns = {
            robot.name: StunWatcher(
                table.bug(robot.name), self.arena, self.timeline, partial(self.roams, robot)
            )
            for robot in roster.robots
            if robot.role == Role.BUG
        }
        self._faults = Faults(table, self.artifacts, self.game.events, self._reflash)
        for robot in roster.robots:
            self._download(robot, artifacts[robot.name], Reporter())
            table.bricks[robot.name].watch(partial(self._on_brick, robot.name))
        for name in table.bricks:
            table.start(name)
        table.air.loss = loss
        self.game.events.listeners.append(self._on_event)

    def step(self) -> None:
        if self._faults.is_host_dead:
            self.timeline.sleep(TICK)
        else:
            super().step()

    def roams(self, robot: Robot) -> bool:
        """Whether the game leaves this bug to itself just now."""
        game = self.game
        is_steered = robot.name in game.match.players or (
            game.operator_steers is not None and game.operator_steers.name == robot.name
        )
        return game.stage is Stage.PLAY and game.match.bugs_roam and not is_steered

    def flash(self, robot: Robot, artifact: Artifact, reporter: Reporter) -> str:
        """Does what the operator would, though faster: the others off, a download, and all on again."""
        self.radio.listen(0.0)  # A tower that has just gone is noticed.
        self.towers.require_one()
        running = [name for name, brick in self.table.bricks.items() if brick.is_running]
        speed, self.timeline.speed = self.timeline.speed, None
        try:
            with self._faults.suspended():
                holds = self._download(robot, artifact, reporter)
        finally:
            for name in dict.fromkeys([*running, robot.name]):
                self.table.start(name)
            self.timeline.speed = speed
        self._faults.forget(robot.name)
        return holds.removesuffix("; press Run to start it")

    def adopt(self, artifact: Artifact) -> None:
        super().adopt(artifact)
        self.table.bricks[artifact.name].attach(artifact.source_map)

    def cause(self, fault: Fault) -> None:
        robot = None if fault.robot is None else self.game.roster.robot(fault.robot).name
        self._faults.set(fault.name, robot, fault.on)

    def faults(self) -> list[dict[str, Any]]:
        return self._faults.view()

    def layout(self) -> dict[str, Any]:
        return self.arena.layout()

    def scene(self) -> dict[str, Any]:
        scene = self.arena.snapshot()
        longest = self.game.roster.difficulty[self.game.difficulty].stun_seconds + STUN_MARGIN
        stunned = {name for name, s in self.stuns.items() if s.is_stunned and s.seconds_since_stun < longest}
        for robot in scene["robots"]:
            robot["stunned"] = robot["name"] in stunned
        return scene

    def _download(self, robot: Robot, artifact: Artifact, reporter: Reporter) -> str:
        for brick in self.table.bricks.values():
            brick.switch_off()
        self.arena.send_home()
        brick = self.table.bricks[robot.name]
        brick.switch_on()
        if brick.firmware is not (needed := PLATFORMS[artifact.target].firmware):
            brick.install(needed)
        holds = flash_program(self.towers.require_one(), artifact, reporter, is_rehearsal=True)
        self.adopt(artifact)
        return holds

    def _reflash(self, name: str) -> None:
        self.game.require_break("a brick can be flashed")
        self.flash(self.game.roster.robot(name), self.artifacts[name], Reporter())

    def _on_event(self, event: Event) -> None:
        if event.kind == "stage" and event.data["stage"] is Stage.GET_READY:
            self.arena.send_home()
            for watcher in self.stuns.values():
                watcher.reset()
            if not self.game.match.bugs_roam:
                self.table.park([name for name in self.stuns if name not in self.game.match.players])

    def _on_brick(self, name: str, happening: object) -> None:
        if isinstance(happening, Faulted):
            self.program_faults = [*self.program_faults[-9:], happening.error]
            self.game.problems.note_program_fault(name, summary(happening.error), happening.error.hint)
        elif isinstance(happening, Started):
            self.game.problems.note_program_start(name)
