"""The cars in the simulator: their bodies, the autopilot's aim, and what the bodies really live through."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rcx.carcodes import Bumper
from rcxhost.games import Robot, Rules, Simulation
from rcxhost.games.stockcar.rules import raw_of

if TYPE_CHECKING:
    from rcxhost.sim.world import Body, Chassis, Happening, World

SAMPLE_PERIOD = 0.25
STUCK_WITHIN = 0.05  # Metres. A car that stays this near one place is stuck.


class StockCarSimulation(Simulation):
    def __init__(self, world: "World", settings: Any) -> None:
        super().__init__(world, settings)
        self._rules: Rules | None = None
        self._lived: Counter[str] = Counter()
        self._anchors: dict[str, tuple[float, tuple[float, float]]] = {}
        self._longest_stuck = 0.0
        world.observers.append(self._on_world)
        world.timeline.every(SAMPLE_PERIOD, self._sample)

    def chassis(self, robot: Robot, usual: "Chassis") -> "Chassis":
        """In any world, and with the bumpers that the roster says it has."""
        from rcxhost.games.stockcar.sim.body import car_with

        return car_with(
            [robot.defines.get(f"{each.name}_RAW", raw_of(each, self.settings)) for each in Bumper]
        )

    def begin(self, rules: Rules) -> None:
        self._rules, self._lived, self._anchors, self._longest_stuck = rules, Counter(), {}, 0.0

    def aim(self, body: "Body") -> tuple[float, float] | None:
        others = (self.world.robots[name].pose[:2] for name in self._running() if name != body.name)
        return min(others, key=lambda place: math.dist(place, body.pose[:2]), default=None)

    def report(self, so_far: Mapping[str, Any]) -> Mapping[str, Any]:
        cars = {name: car | {"hits_lived": self._lived[name]} for name, car in so_far["cars"].items()}
        return {"cars": cars, "longest_stuck_seconds": round(self._longest_stuck, 1)}

    def _running(self) -> list[str]:
        rules = self._rules
        return [car.name for car in rules.players if not car.is_out] if rules and not rules.outcome else []

    def _on_world(self, happening: "Happening") -> None:
        self._lived[happening.robot] += happening.kind == "press"

    def _sample(self) -> None:
        for name in self._running():
            assert self._rules is not None
            now, place = self._rules.seconds, self.world.robots[name].pose[:2]
            since, anchor = self._anchors.get(name, (now, (math.inf, 0.0)))
            if math.dist(place, anchor) > STUCK_WITHIN:
                self._anchors[name] = (now, place)
            else:
                self._longest_stuck = max(self._longest_stuck, now - since)
