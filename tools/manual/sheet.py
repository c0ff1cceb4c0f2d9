"""A technical drawing in SVG. Lengths are millimetres, and y runs upwards."""

import math
from collections.abc import Sequence
from html import escape

Point = tuple[float, float]

INK = "#222"
FAINT = "#888"


class Sheet:
    def __init__(self, title: str, left: float, top: float, width: float, height: float, pen: float) -> None:
        """`pen` is a line's width, which also sets the size of the lettering."""
        self._pen = pen
        self._parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left:g} {-top:g} {width:g} {height:g}" '
            f'width="{width / pen:.0f}" font-family="sans-serif" font-size="{13 * pen:g}">',
            f"<title>{escape(title)}</title>",
            f'<rect x="{left:g}" y="{-top:g}" width="{width:g}" height="{height:g}" fill="#fff"/>',
        ]

    def disc(self, at: Point, radius: float, fill: str) -> None:
        x, y = _flipped(at)
        self._parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:g}" fill="{fill}" {self._stroke()}/>')

    def box(self, at: Point, width: float, height: float, fill: str) -> None:
        """`at` is its middle."""
        x, y = _flipped((at[0] - width / 2, at[1] + height / 2))
        size = f'width="{width:g}" height="{height:g}"'
        self._parts.append(f'<rect x="{x}" y="{y}" {size} fill="{fill}" {self._stroke()}/>')

    def line(self, points: Sequence[Point], colour: str = INK, weight: float = 1) -> None:
        course = " ".join(",".join(_flipped(point)) for point in points)
        self._parts.append(f'<polyline points="{course}" fill="none" {self._stroke(colour, weight)}/>')

    def text(self, at: Point, words: str, anchor: str = "middle", colour: str = INK) -> None:
        x, y = _flipped((at[0], at[1] - 4.5 * self._pen))
        self._parts.append(
            f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{escape(words)}</text>'
        )

    def label(self, part: Point, at: Point, words: str) -> None:
        """The words stand on the far side of `at`."""
        side = math.copysign(1, at[0] - part[0])
        self.line((part, at), FAINT)
        self.text((at[0] + side * 4 * self._pen, at[1]), words, "start" if side > 0 else "end")

    def dimension(self, start: Point, end: Point) -> None:
        """A level or an upright one, with its length."""
        is_level, tick = start[1] == end[1], 4 * self._pen
        across = (0, tick) if is_level else (tick, 0)
        self.line((start, end))
        for x, y in (start, end):
            self.line(((x - across[0], y - across[1]), (x + across[0], y + across[1])))
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        at, anchor = ((x, y + 2.2 * tick), "middle") if is_level else ((x + tick, y), "start")
        self.text(at, f"{math.dist(start, end):.0f}", anchor)

    def svg(self) -> str:
        return "\n".join([*self._parts, "</svg>\n"])

    def _stroke(self, colour: str = INK, weight: float = 1) -> str:
        return f'stroke="{colour}" stroke-width="{weight * self._pen:g}"'


def _flipped(point: Point) -> tuple[str, str]:
    return f"{round(point[0], 1) + 0.0:g}", f"{round(-point[1], 1) + 0.0:g}"
