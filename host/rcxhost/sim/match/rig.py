"""Virtual bricks and towers, wired to a world and to the real game loop."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.flash import Reporter, flash_program
from rcxhost.link.towers import Tower
from rcxhost.live.commands import Fault
from rcxhost.live.events import Event
from rcxhost.live.programs import summary
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.rig import TICK, GameT, Rig
from rcxhost.platforms import PLATFORMS
from rcxhost.roster import Robot
from rcxhost.sim.brick.happenings import Faulted, Started, Wrote
from rcxhost.sim.match.faults import Faults
from rcxhost.sim.match.table import SimulatedTable

PRINTS_PER_SECOND = 4  # Of each robot, in the operator's log. More would sweep all else out of it.


def towers_of(table: SimulatedTable, trace: bool) -> list[Tower]:
    return [Tower(wire, table.timeline, name=wire.name, trace=trace) for wire in table.towers]


class VirtualRig(Rig[GameT]):
    """A subclass ends its `__init__` with `_set_up`. Set `timeline.speed` to watch it live."""

    is_simulated = True

    def _set_up(
        self,
        table: SimulatedTable,
        artifacts: Mapping[str, Artifact],
        loss: float,
        faults: type[Faults] = Faults,
    ) -> None:
        """Flash the robots over the virtual tower, and start them."""
        self.table, self.timeline, self.arena = table, table.timeline, table.arena
        self.program_faults: list[UserError] = []
        self.print_listeners: list[Callable[[str, str], None]] = []  # Each is given a robot and its line.
        self._prints: dict[str, tuple[int, int]] = {}  # By robot: a second, and how many lines it has had.
        self._faults = faults(table, self.artifacts, self.game.events, self._reflash)
        for robot in self.game.roster.robots:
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

    def scene(self) -> dict[str, Any]:
        return self.arena.snapshot()

    def _get_ready(self) -> None:
        self.arena.send_home()

    def _on_event(self, event: Event) -> None:
        if event.kind == "stage" and event.data["stage"] is Stage.GET_READY:
            self._get_ready()

    def _on_brick(self, name: str, happening: object) -> None:
        if isinstance(happening, Faulted):
            self.program_faults = [*self.program_faults[-9:], happening.error]
            self.game.problems.note_program_fault(name, summary(happening.error), happening.error.hint)
        elif isinstance(happening, Started):
            self.game.problems.note_program_start(name)
        elif isinstance(happening, Wrote):
            for listener in self.print_listeners:
                listener(name, happening.line)
            self._log_print(name, happening)

    def _log_print(self, name: str, wrote: Wrote) -> None:
        second, count = self._prints.get(name, (0, 0))
        count = count + 1 if second == math.floor(wrote.time) else 1
        self._prints[name] = math.floor(wrote.time), count
        if count <= PRINTS_PER_SECOND + 1:
            text = wrote.line if count <= PRINTS_PER_SECOND else "(more lines than the log takes)"
            self.game.events.add("print", f"{name} prints: {text}", robot=name)
