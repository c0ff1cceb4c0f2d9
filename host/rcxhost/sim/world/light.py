"""The light sensor, looking at the floor. Its readings follow appendix C of the thesis."""

import math
from random import Random
from typing import Protocol

from rcxhost.sim.world.body import Body

ROOM_LUX = 250.0
SPOT_RADIUS = 0.006
NOISE = 1.0
MOST_BIAS = 2.0

# Raw readings; a higher one is darker.
WHITE, BLACK = 686, 760
WHITE_UNLIT, BLACK_UNLIT = 699, 795


class Floor(Protocol):
    lux: float

    def darkness(self, x: float, y: float) -> float:
        """The mean over a sensor's spot, from 0 for white to 1 for black."""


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


class Eye:
    def __init__(
        self, body: Body, port: int, floor: Floor, ahead: float, left: float, random: Random
    ) -> None:
        self._body, self._floor, self._random = body, floor, random
        self._ahead, self._left = ahead, left
        self._bias = random.uniform(-MOST_BIAS, MOST_BIAS)
        body.brick.sensors[port].set(self.read)

    @property
    def position(self) -> tuple[float, float]:
        return self._body.pose.offset(self._ahead, self._left)

    def read(self) -> int:
        # Held in the air, the sensor gets none of its own light back.
        darkness = 1.0 if self._body.lifted else self._floor.darkness(*self.position)
        return round(raw_reading(darkness, self._floor.lux) + self._random.gauss(self._bias, NOISE))
