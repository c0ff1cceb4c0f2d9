"""A program in a world, on `direct`"""

import time
from pathlib import Path

from bench._table import print_table
from rcxc.build import build
from rcxhost.testing import Robot

EXAMPLES = Path(__file__).parents[1] / "examples"
SECONDS = 300
TRIALS = {"field": "bumper", "line": "line_follower", "maze": "maze", "lamp": "light_seeker", "sumo": "sumo"}


def speed(world: str, example: str) -> float:
    """A program that ends is started again in a new world, so that all the time is spent driving."""
    program = build(EXAMPLES / f"{example}.py")
    simulated = spent = 0.0
    while simulated < SECONDS:
        robot = Robot(program, world=world)
        start = time.process_time()
        robot.run_until(lambda: not robot.is_running, SECONDS)  # noqa: B023
        simulated, spent = simulated + robot.now, spent + time.process_time() - start
    return simulated / spent


def main() -> None:
    rows = [(world, f"{example}.py", round(speed(world, example))) for world, example in TRIALS.items()]
    print_table(["World", "Program", "Times faster than real time"], rows)
