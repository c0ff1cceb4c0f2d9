"""In the simulator, the person beside the floor: carries robots, and sees when one is off its crossing."""

from collections.abc import Mapping
from typing import Any, Protocol

from rcxhost.games.xiangqi.grid import Stance
from rcxhost.games.xiangqi.planner import Goal
from rcxhost.games.xiangqi.table import ChessTable


class Simulator(Protocol):
    """What only virtual robots allow."""

    def picture(self) -> dict[str, Any]:
        """Where the bodies and the obstacles are. Any thread may ask."""

    def hold_over(self, number: int, stance: Stance) -> None: ...

    def put_down(self, number: int, stance: Stance) -> None: ...

    def misplaced(self, goals: Mapping[int, Goal]) -> list[int]: ...

    def toggle_obstacle(self, crossing: int) -> None: ...

    def set_speed(self, speed: float | None) -> None: ...


class Attendant:
    def __init__(self, table: ChessTable, simulator: Simulator) -> None:
        self._simulator = simulator
        self._table = table
        self._held: set[int] = set()

    def place(self, robot: int, stance: Stance) -> None:
        """The robot stays in the air until it has heard where it stands, since its wheels may be turning."""
        self._table.check_room(robot, stance.crossing)
        self._simulator.hold_over(robot, stance)
        self._table.conductor.place(robot, stance)
        self._held.add(robot)

    def attend(self) -> None:
        """Call it after each exchange."""
        conductor = self._table.conductor
        for robot in sorted(self._held - conductor.unplaced):
            self._held.remove(robot)
            self._simulator.put_down(robot, conductor.stances[robot])
        if conductor.is_settled:
            for robot in self._simulator.misplaced(conductor.stances):
                conductor.mark_lost(robot)
