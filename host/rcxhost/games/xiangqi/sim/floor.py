"""A white floor with a grid of black lines. Each line runs on past the outermost crossing."""

import math

from rcx.boardcodes import COLUMNS, ROWS
from rcxhost.games.xiangqi.grid import SPACING, Stance, column_and_row
from rcxhost.sim.world import Pose
from rcxhost.sim.world.floor import Floor, Mark

LINE_WIDTH = 0.025
OVERHANG = 0.15


def pose_of(stance: Stance) -> Pose:
    """The first crossing is the origin, and north is the y axis."""
    column, row = column_and_row(stance.crossing)
    return Pose(column * SPACING, row * SPACING, math.pi / 2 * (1 - stance.heading))


class Lines:
    def depth(self, x: float, y: float) -> float:
        beyond = max(-x, -y, x - FLOOR.width, y - FLOOR.height)
        off_line = min(abs(math.remainder(x, SPACING)), abs(math.remainder(y, SPACING)))
        return min(LINE_WIDTH / 2 - off_line, OVERHANG - beyond)


FLOOR = Floor((COLUMNS - 1) * SPACING, (ROWS - 1) * SPACING, marks=(Mark("grid", Lines()),))
