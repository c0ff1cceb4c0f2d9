"""The way round a world's walls, for an autopilot."""

import math
from heapq import heappop, heappush

from rcxhost.sim.world.plan import Plan
from rcxhost.sim.world.shapes import Point

CELL = 0.05
MOST_CELLS = 80  # Along a side. A larger floor gets larger cells.
MARGIN = 0.03
WIDE_BERTH = 0.1  # Within so much of a wall, a step counts double.
LONGEST_LEG = 8  # Cells.
GOALS_KEPT = 64

_Cell = tuple[int, int]
_NEIGHBOURS = [(dx, dy, math.hypot(dx, dy)) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


class Routes:
    """For a round robot of that radius."""

    def __init__(self, plan: Plan, radius: float) -> None:
        self._plan, self._radius = plan, radius
        width, height = plan.floor.width, plan.floor.height
        self._size = max(CELL, max(width, height) / MOST_CELLS)
        self._costs: dict[_Cell, float] = {}  # Of a step onto each cell where the robot fits.
        self._distances: dict[_Cell, dict[_Cell, float]] = {}  # By the goal.
        for column in range(round(width / self._size) + 1 if plan.obstacles else 0):
            for row in range(round(height / self._size) + 1):
                x, y = self._place((column, row))
                if (gap := min(x, y, width - x, height - y, self._gap(x, y)) - radius) > MARGIN:
                    self._costs[column, row] = 2.0 if gap < WIDE_BERTH else 1.0

    def waypoint(self, start: Point, goal: Point, standoff: float = 0.0) -> Point | None:
        """Where to head for, or None if the way to within `standoff` of the goal is straight."""
        if not self._costs or self._is_straight(start, goal, standoff):
            return None
        distances, cell = self._distances_to(self._nearest(goal)), self._nearest(start)
        for _ in range(LONGEST_LEG):
            onward = min(
                ((cell[0] + dx, cell[1] + dy) for dx, dy, _ in _NEIGHBOURS),
                key=lambda c: distances.get(c, math.inf),
            )
            if distances.get(onward, math.inf) >= distances.get(cell, math.inf):
                break
            if math.dist(start, self._place(cell)) > self._radius and not self._is_straight(
                start, self._place(onward), 0.0
            ):
                break
            cell = onward
        return self._place(cell)

    def _is_straight(self, start: Point, goal: Point, standoff: float) -> bool:
        """Beyond the standoff only sight is needed."""
        length = math.dist(start, goal)
        steps = max(1, math.ceil(length / CELL))
        for step in range(1, steps + 1):
            x, y = (a + (b - a) * step / steps for a, b in zip(start, goal, strict=True))
            is_near = length * (1 - step / steps) < standoff
            if self._gap(x, y) < (CELL / 2 if is_near else self._radius):
                return False
        return True

    def _distances_to(self, goal: _Cell) -> dict[_Cell, float]:
        """Dijkstra's algorithm."""
        if goal not in self._distances:
            if len(self._distances) >= GOALS_KEPT:
                self._distances.clear()
            found, pending = self._distances.setdefault(goal, {}), [(0.0, goal)]
            while pending:
                distance, cell = heappop(pending)
                if cell not in found:
                    found[cell] = distance
                    for dx, dy, length in _NEIGHBOURS:
                        onward = cell[0] + dx, cell[1] + dy
                        if onward in self._costs and onward not in found:
                            heappush(pending, (distance + length * self._costs[onward], onward))
        return self._distances[goal]

    def _nearest(self, place: Point) -> _Cell:
        column, row = place[0] / self._size, place[1] / self._size
        if (cell := (round(column), round(row))) in self._costs:
            return cell
        return min(self._costs, key=lambda cell: math.dist(cell, (column, row)))

    def _place(self, cell: _Cell) -> Point:
        return cell[0] * self._size, cell[1] * self._size

    def _gap(self, x: float, y: float) -> float:
        return min((-obstacle.shape.depth(x, y) for obstacle in self._plan.obstacles), default=math.inf)
