"""What goes wrong at a public game, on demand."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from rcxc.artifact import Artifact
from rcxc.diagnostics import did_you_mean
from rcxc.errors import UserError
from rcxhost.live.events import EventLog
from rcxhost.sim.air import LONG_REACH, Position
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.match.stranger import Stranger
from rcxhost.sim.match.table import SimulatedTable

HEAVY_LOSS = 0.3


class FaultKind(NamedTuple):
    label: str
    robots: str | None = None  # "any" or a kind of body, if it befalls one robot.


KINDS = {
    "loss": FaultKind("30% of packets are lost each way"),
    "sunlight": FaultKind("Sunlight blocks the replies"),
    "switched_off": FaultKind("A spectator switches the robot off", "any"),
    "erased": FaultKind("A stranger's tower erases the firmware", "any"),
    "deaf": FaultKind("The robot stops responding", "any"),
    "twin": FaultKind("A second robot carries the same number", "any"),
    "tower": FaultKind("The tower is unplugged"),
    "host": FaultKind("The PC stops dead"),
}


class Faults:
    """A game may add kinds of its own in a subclass."""

    kinds: Mapping[str, FaultKind] = KINDS

    def __init__(
        self,
        table: SimulatedTable,
        artifacts: Mapping[str, Artifact],
        events: EventLog,
        reflash: Callable[[str], None],
    ) -> None:
        self.is_host_dead = False
        self._table = table
        self._artifacts = artifacts
        self._events = events
        self._reflash = reflash
        self._active: dict[tuple[str, str], None] = {}
        self._usual_loss = 0.0
        self._positions: dict[str, Position | None] = {}
        self._twins: dict[str, Brick] = {}
        self._strangers: dict[str, Stranger] = {}

    def set(self, name: str, robot: str | None, on: bool) -> None:
        if (kind := self.kinds.get(name)) is None:
            hint = did_you_mean(name, self.kinds) or f"they are {', '.join(self.kinds)}"
            raise UserError(f"there is no fault called '{name}'", hint)
        if kind.robots and robot is None:
            raise UserError(f"the fault '{name}' befalls one robot", "name it")
        victim = robot if kind.robots and robot else ""
        if on == ((name, victim) in self._active):
            return
        self._apply(name, victim, on)
        if on:
            self._active[name, victim] = None
        else:
            self._active.pop((name, victim), None)
        where = f" ({victim})" if victim else ""
        self._events.add(
            "fault", f"simulator, {'on' if on else 'off'}: {kind.label}{where}", name=name, on=on
        )

    def forget(self, robot: str) -> None:
        """It has a new brick."""
        for name in ("switched_off", "erased"):
            self._active.pop((name, robot), None)
        if stranger := self._strangers.pop(robot, None):
            stranger.leave()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """A brick is flashed right under the tower, in the shade, and with any twin switched off."""
        in_the_way = [fault for fault in self._active if fault[0] in ("loss", "sunlight", "deaf", "twin")]
        for name, robot in in_the_way:
            self._apply(name, robot, False)
        loss, self._table.air.loss = self._table.air.loss, 0.0
        try:
            yield
        finally:
            self._table.air.loss = loss
            for name, robot in in_the_way:
                self._apply(name, robot, True)

    def view(self) -> list[dict[str, Any]]:
        def victims(kind: FaultKind) -> list[str] | None:
            robots = self._table.arena.robots.values()
            return [r.name for r in robots if kind.robots in ("any", r.kind)] if kind.robots else None

        return [
            {
                "name": name,
                "label": kind.label,
                "robots": victims(kind),
                "on": [robot for active, robot in self._active if active == name],
            }
            for name, kind in self.kinds.items()
        ]

    def _apply(self, name: str, robot: str, on: bool) -> None:
        table = self._table
        match name:
            case "loss" if on:
                self._usual_loss, table.air.loss = table.air.loss, HEAVY_LOSS
            case "loss":
                table.air.loss = self._usual_loss
            case "sunlight":
                table.air.sunlight = float(on)
            case "switched_off":
                table.bricks[robot].switch_off() if on else table.start(robot)
            case "erased" if on:
                self._strangers[robot] = Stranger(table.air, table.bricks[robot])
            case "erased":
                self._reflash(robot)
            case "deaf":
                self._deafen(table.bricks[robot], on)
            case "twin":
                self._twin(robot, on)
            case "tower":
                table.towers[0].unplug() if on else table.towers[0].plug_in()
            case "host":
                self.is_host_dead = on

    def _deafen(self, brick: Brick, on: bool) -> None:
        """Its program runs on, but it might as well be out of reach."""
        if on:
            self._positions[brick.name], brick.infrared.position = (
                brick.infrared.position,
                lambda: (2 * LONG_REACH, 0.0),
            )
        else:
            brick.infrared.position = self._positions.pop(brick.name)

    def _twin(self, robot: str, on: bool) -> None:
        """The twin lies beside the field."""
        if robot not in self._twins:
            self._twins[robot] = Brick(self._table.air, f"{robot}'s twin")
        twin = self._twins[robot]
        twin.switch_off()
        if on:
            twin.switch_on()
            twin.load(self._artifacts[robot])
            twin.press_run()
