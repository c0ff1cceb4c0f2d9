"""The light sensor, looking at the floor. Its readings follow appendix C of the thesis."""

import math

ROOM_LUX = 250.0
SPOT_RADIUS = 0.006

# Raw readings; a higher one is darker.
WHITE, BLACK = 686, 760
WHITE_UNLIT, BLACK_UNLIT = 699, 795


def darkness_of(raw: int) -> float:
    """The darkness of a surface that reads `raw` in an ordinary room."""
    return (raw - WHITE) / (BLACK - WHITE)


def coverage(depth: float) -> float:
    """How much of the spot lies on an area when its centre is `depth` inside that area's edge."""
    return max(0.0, min(1.0, 0.5 + depth / (2 * SPOT_RADIUS)))


def raw_reading(darkness: float, lux: float) -> float:
    room = math.log1p(lux / 25) / math.log1p(ROOM_LUX / 25)
    white = WHITE_UNLIT + (WHITE - WHITE_UNLIT) * room
    black = BLACK_UNLIT + (BLACK - BLACK_UNLIT) * room
    return white + max(black - white, 0.0) * darkness
