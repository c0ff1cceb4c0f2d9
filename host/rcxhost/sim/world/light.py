"""What a light sensor reads. The figures follow appendix C of the thesis. A higher raw reading is darker."""

import math
from dataclasses import dataclass
from itertools import pairwise

ROOM_LUX = 250.0
SPOT_RADIUS = 0.006
WHITE, BLACK = 686, 760
WHITE_UNLIT, BLACK_UNLIT = 699, 795

# Lux, and what a sensor that faces so much light reads (table C.7, smoothed).
FACING_READINGS = (
    (0, 862), (2.5, 853), (12, 820), (25, 768), (59, 712), (127, 686), (250, 663), (700, 645),
    (1619, 600), (3000, 545), (10500, 509),
)  # fmt: skip
VIEW_ANGLE = math.radians(30)  # A lamp so far off a sensor's axis counts for about a third.
NEAREST_LAMP = 0.03


@dataclass(frozen=True)
class Lighting:
    """The light of a room, and the raw readings of white and black in it."""

    lux: float = ROOM_LUX
    white: float = WHITE
    black: float = BLACK

    @classmethod
    def of_room(cls, lux: float) -> "Lighting":
        room = math.log1p(lux / 25) / math.log1p(ROOM_LUX / 25)
        white = WHITE_UNLIT + (WHITE - WHITE_UNLIT) * room
        return cls(lux, white, max(white, BLACK_UNLIT + (BLACK - BLACK_UNLIT) * room))

    def reading(self, darkness: float) -> float:
        return self.white + (self.black - self.white) * darkness

    def darkness(self, reading: float) -> float:
        return (reading - self.white) / (self.black - self.white)


def coverage(depth: float) -> float:
    """How much of the spot lies on an area when its centre is `depth` inside that area's edge."""
    return 0.0 if depth <= -SPOT_RADIUS else 1.0 if depth >= SPOT_RADIUS else 0.5 + depth / (2 * SPOT_RADIUS)


def lux_from_lamp(brightness: float, distance: float, off_axis: float) -> float:
    """`brightness` is the lamp's lux at one metre."""
    return brightness / max(distance, NEAREST_LAMP) ** 2 * math.exp(-((off_axis / VIEW_ANGLE) ** 2))


def facing_reading(lux: float) -> float:
    """Between the table's rows, and beyond its last, the reading follows the logarithm of the light."""
    rows = list(pairwise(FACING_READINGS))
    (dim, high), (bright, low) = next((row for row in rows if lux <= row[1][0]), rows[-1])
    return high + (low - high) * math.log((1 + lux) / (1 + dim)) / math.log((1 + bright) / (1 + dim))
