"""A white floor with a grid of black lines. Each line runs on past the outermost crossing."""

import math

from rcx.boardcodes import COLUMNS, ROWS
from rcxhost.games.xiangqi.grid import SPACING, Stance, column_and_row
from rcxhost.sim.world.body import Pose
from rcxhost.sim.world.light import ROOM_LUX, coverage

LINE_WIDTH = 0.025
OVERHANG = 0.15


def pose_of(stance: Stance) -> Pose:
    """The first crossing is the origin, and north is the y axis."""
    column, row = column_and_row(stance.crossing)
    return Pose(column * SPACING, row * SPACING, math.pi / 2 * (1 - stance.heading))


class LinedFloor:
    def __init__(self, lux: float = ROOM_LUX) -> None:
        self.lux = lux

    def darkness(self, x: float, y: float) -> float:
        if not (-OVERHANG < x < (COLUMNS - 1) * SPACING + OVERHANG):
            return 0.0
        if not (-OVERHANG < y < (ROWS - 1) * SPACING + OVERHANG):
            return 0.0
        off_line = min(abs(math.remainder(x, SPACING)), abs(math.remainder(y, SPACING)))
        return coverage(LINE_WIDTH / 2 - off_line)
