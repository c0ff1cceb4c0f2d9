"""The game's floor: white, with a black border along the walls and coloured patches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from rcxhost.sim.world.light import SPOT_RADIUS, coverage, darkness_of

WIDTH, HEIGHT = 2.0, 1.6
BORDER = 0.2


class Patch(NamedTuple):
    name: str
    x: float
    y: float
    radius: float
    raw: int  # What a light sensor reads on it in an ordinary room.
    colour: str  # For the page.


FOOD_PATCHES = (
    Patch("food", 0.62, 1.05, 0.09, 713, "#e08a2e"),
    Patch("food", 1.38, 0.55, 0.09, 713, "#e08a2e"),
)

# The sensor sees only how dark a patch is, so these are a pale red, a middling green and a deep blue.
KODU_PATCHES = (
    Patch("apple", 0.62, 1.05, 0.16, 705, "#f0645a"),
    Patch("tree", 1.42, 0.98, 0.16, 723, "#3fa34d"),
    Patch("rock", 1.25, 0.48, 0.13, 741, "#3d5a98"),
)


class FieldFloor:
    def __init__(self, patches: Sequence[Patch], lux: float) -> None:
        self.patches = tuple(patches)
        self.lux = lux

    def depth_in_border(self, x: float, y: float) -> float:
        """How far a point is inside the black; negative on the white."""
        return BORDER - min(x, y, WIDTH - x, HEIGHT - y)

    def is_black(self, x: float, y: float) -> bool:
        return self.depth_in_border(x, y) > 0

    def patch_at(self, x: float, y: float, margin: float = 0.0) -> Patch | None:
        for patch in self.patches:
            if math.hypot(x - patch.x, y - patch.y) < patch.radius + margin:
                return patch
        return None

    def darkness(self, x: float, y: float) -> float:
        if (depth := self.depth_in_border(x, y)) > -SPOT_RADIUS:
            return coverage(depth)
        if (patch := self.patch_at(x, y, SPOT_RADIUS)) is None:
            return 0.0
        return darkness_of(patch.raw) * coverage(patch.radius - math.hypot(x - patch.x, y - patch.y))
