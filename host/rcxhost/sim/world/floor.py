"""A white floor with marks painted on it, and perhaps a black border."""

from dataclasses import dataclass
from typing import NamedTuple

from rcxhost.sim.world.light import BLACK, ROOM_LUX, coverage, darkness_of
from rcxhost.sim.world.shapes import Area


class Mark(NamedTuple):
    name: str
    area: Area
    raw: int = BLACK  # What a light sensor reads on it in an ordinary room.
    colour: str = "black"  # For the page.


@dataclass(frozen=True)
class Floor:
    width: float
    height: float
    border: float = 0.0
    marks: tuple[Mark, ...] = ()
    lux: float = ROOM_LUX

    def depth_in_border(self, x: float, y: float) -> float:
        """How far a point is inside the black; negative on the white."""
        return self.border - min(x, y, self.width - x, self.height - y)

    def mark_at(self, x: float, y: float, margin: float = 0.0) -> Mark | None:
        return next((mark for mark in self.marks if mark.area.depth(x, y) > -margin), None)

    def darkness(self, x: float, y: float) -> float:
        """The mean over a sensor's spot, from 0 for white to 1 for black."""
        darkness = coverage(self.depth_in_border(x, y)) if self.border else 0.0
        for mark in self.marks:
            darkness += (darkness_of(mark.raw) - darkness) * coverage(mark.area.depth(x, y))
        return darkness
