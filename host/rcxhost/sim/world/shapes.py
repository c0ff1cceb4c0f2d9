"""Places and areas. An area's `depth` is how far a point lies inside it, and is negative outside."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

Point = tuple[float, float]
Segment = tuple[Point, Point]

CURVE_PIECES = 8  # Between each two points of a smooth line.
CIRCLE_PIECES = 96


class Place(NamedTuple):
    """A pose as users see it. The heading is in degrees, and goes on counting past a full turn."""

    x: float
    y: float
    heading: float


class Pose(NamedTuple):
    x: float
    y: float
    heading: float  # Anticlockwise from the x axis.

    def offset(self, ahead: float, left: float = 0.0) -> Point:
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        return self.x + ahead * cos - left * sin, self.y + ahead * sin + left * cos

    def in_degrees(self) -> Place:
        return Place(self.x, self.y, math.degrees(self.heading))


class Area(Protocol):
    def depth(self, x: float, y: float) -> float: ...


class Disc(NamedTuple):
    x: float
    y: float
    radius: float

    def depth(self, x: float, y: float) -> float:
        return self.radius - math.hypot(x - self.x, y - self.y)


class Line(NamedTuple):
    """All that lies within half its width of a segment, so its ends and corners are round."""

    segments: tuple[Segment, ...]
    width: float

    def depth(self, x: float, y: float) -> float:
        return self.width / 2 - _distance(x, y, self.segments)

    def near(self, x: float, y: float, reach: float) -> "Line":
        """The part that comes within reach of a point."""
        most = reach + self.width / 2
        return Line(tuple(each for each in self.segments if _distance(x, y, (each,)) < most), self.width)


class Polygon(NamedTuple):
    corners: tuple[Point, ...]

    @property
    def sides(self) -> tuple[Segment, ...]:
        return segments_of(self.corners, closed=True)

    def depth(self, x: float, y: float) -> float:
        sides = self.sides
        crossings = sum(
            (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1) for (x1, y1), (x2, y2) in sides
        )
        return _distance(x, y, sides) * (1 if crossings % 2 else -1)


Shape = Disc | Line | Polygon


def rectangle(centre: Pose, length: float, width: float) -> Polygon:
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return Polygon(tuple(centre.offset(ahead * length / 2, left * width / 2) for ahead, left in signs))


def grown(shape: Shape, margin: float) -> Shape:
    """It covers a margin round the shape."""
    if isinstance(shape, Disc):
        return shape._replace(radius=shape.radius + margin)
    if isinstance(shape, Line):
        return shape._replace(width=shape.width + 2 * margin)
    return Line(shape.sides, 2 * margin)


def circle(x: float, y: float, radius: float) -> list[Point]:
    return [Pose(x, y, math.tau * piece / CIRCLE_PIECES).offset(radius) for piece in range(CIRCLE_PIECES)]


def segments_of(points: Sequence[Point], closed: bool) -> tuple[Segment, ...]:
    return tuple(pairwise([*points, points[0]] if closed else points))


def curve_through(points: Sequence[Point], closed: bool) -> list[Point]:
    """Points along a Catmull-Rom spline."""
    padded = [points[-1], *points, *points[:2]] if closed else [points[0], *points, points[-1]]

    def blend(t: float, before: float, start: float, end: float, after: float) -> float:
        square, cube = 2 * before - 5 * start + 4 * end - after, 3 * (start - end) + after - before
        return start + t * (end - before + t * (square + t * cube)) / 2

    curve = []
    for first in range(len(padded) - 3):
        xs, ys = zip(*padded[first : first + 4], strict=True)
        curve += [(blend(n / CURVE_PIECES, *xs), blend(n / CURVE_PIECES, *ys)) for n in range(CURVE_PIECES)]
    return curve if closed else [*curve, points[-1]]


def _distance(x: float, y: float, segments: Sequence[Segment]) -> float:
    least = math.inf
    for (x1, y1), (x2, y2) in segments:
        along_x, along_y, off_x, off_y = x2 - x1, y2 - y1, x - x1, y - y1
        share = (off_x * along_x + off_y * along_y) / (along_x * along_x + along_y * along_y or 1.0)
        share = 0.0 if share < 0 else 1.0 if share > 1 else share
        distance = math.hypot(off_x - share * along_x, off_y - share * along_y)
        if distance < least:
            least = distance
    return least
