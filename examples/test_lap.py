"""Test your own robot in a world: `pytest test_lap.py`."""

import math
from pathlib import Path

from rcxhost.testing import Robot

CORNERS = ((1.68, 0.5), (1.42, 1.2), (0.3, 0.95), (0.7, 0.3))  # Places on the track, in metres.


def test_it_laps_the_track_within_a_minute() -> None:
    robot = Robot(Path(__file__).with_name("line_follower.py"), world="line")

    def reaches(corner: tuple[float, float]) -> bool:
        return robot.run_until(lambda: math.dist(robot.pose[:2], corner) < 0.1, timeout=60 - robot.now)

    for corner in CORNERS:
        assert reaches(corner)
