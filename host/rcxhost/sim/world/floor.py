"""A floor, from the ground up: a colour or a picture, perhaps a black border, and marks painted over them."""

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from rcxhost.sim.world.light import SPOT_RADIUS, coverage
from rcxhost.sim.world.shapes import Area, Line

if TYPE_CHECKING:
    from rcxhost.sim.world.picture import Picture

CELL = 0.05  # A reading looks only at what is painted near its cell of a grid.
CELL_REACH = CELL / math.sqrt(2) + SPOT_RADIUS


class Paint(NamedTuple):
    colour: str  # As "#rrggbb".
    darkness: float  # To a light sensor: 0 is white, and 1 black.


WHITE_PAINT, BLACK_PAINT = Paint("#ffffff", 0.0), Paint("#000000", 1.0)


class Mark(NamedTuple):
    name: str
    area: Area
    paint: Paint = BLACK_PAINT


@dataclass(frozen=True)
class Floor:
    width: float
    height: float
    border: float = 0.0
    marks: tuple[Mark, ...] = ()
    ground: Paint = WHITE_PAINT  # It goes on beyond the floor's edges.
    picture: "Picture | None" = None
    _cells: dict[tuple[float, float], list[tuple[Area, float]]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def depth_in_border(self, x: float, y: float) -> float:
        """How far a point is inside the black; negative on the white."""
        return self.border - min(x, y, self.width - x, self.height - y)

    def mark_at(self, x: float, y: float, margin: float = 0.0) -> Mark | None:
        return next((mark for mark in self.marks if mark.area.depth(x, y) > -margin), None)

    def darkness(self, x: float, y: float) -> float:
        """The mean over a sensor's spot."""
        darkness = self.ground.darkness
        if self.picture is not None and 0 <= x <= self.width and 0 <= y <= self.height:
            darkness = self.picture.darkness(x / self.width, y / self.height)
        if self.border:
            darkness += (1 - darkness) * coverage(self.depth_in_border(x, y))
        cell = x // CELL, y // CELL
        if (marks := self._cells.get(cell)) is None:
            marks = self._cells[cell] = self._marks_near((cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL)
        for area, painted in marks:
            darkness += (painted - darkness) * coverage(area.depth(x, y))
        return darkness

    def _marks_near(self, x: float, y: float) -> list[tuple[Area, float]]:
        return [
            (area.near(x, y, CELL_REACH) if isinstance(area, Line) else area, paint.darkness)
            for _, area, paint in self.marks
            if area.depth(x, y) > -CELL_REACH
        ]
