"""Places and areas. An area's `depth` is how far a point lies inside it, and is negative outside."""

import math
from typing import NamedTuple, Protocol


class Pose(NamedTuple):
    x: float
    y: float
    heading: float  # Anticlockwise from the x axis.

    def offset(self, ahead: float, left: float = 0.0) -> tuple[float, float]:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return self.x + ahead * cos - left * sin, self.y + ahead * sin + left * cos


class Area(Protocol):
    def depth(self, x: float, y: float) -> float: ...


class Disc(NamedTuple):
    x: float
    y: float
    radius: float

    def depth(self, x: float, y: float) -> float:
        return self.radius - math.hypot(x - self.x, y - self.y)
