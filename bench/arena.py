"""The arena's physics and sensors, with no programs running"""

import time

from bench._table import print_table
from rcxc.formats.opcodes import Drive, Op, Turn
from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.link.packets import frame
from rcxhost.sim import Air, Brick, Timeline, VirtualTower
from rcxhost.sim.box import VirtualBox

SECONDS = 120
WHEELS = 0b101
SENSOR_PERIOD = 0.02


def speed(robots: int) -> float:
    """All drive at once, turn at random and run into things; each light sensor is read 50 times a second."""
    timeline = Timeline(seed=1)
    arena = Arena(timeline, seed=1, box=VirtualBox(timeline))
    random = timeline.random("steering")
    towers = []
    for number in range(robots):
        air = Air(timeline, instant=True)
        (arena.add_bug if number else arena.add_hammer)(f"robot {number}", Brick(air))
        towers.append(VirtualTower(air))
    eyes = [eye for robot in arena.robots.values() for eye in robot.eyes]
    timeline.every(SENSOR_PERIOD, lambda: [eye.read() for eye in eyes])
    start = time.process_time()
    for _ in range(SECONDS):
        for tower in towers:
            tower.write(frame(bytes([Op.MOTOR_DIRECTION, Turn.FLIP | random.choice((1, 4, WHEELS))])))
            tower.write(frame(bytes([Op.MOTOR_MODE, Drive.ON | WHEELS])))
            tower.read(0)
        timeline.sleep(1)
    assert all(robot.travelled > 1 for robot in arena.robots.values())
    return SECONDS / (time.process_time() - start)


def main() -> None:
    print_table(["Robots", "Times faster than real time"], [(n, round(speed(n))) for n in (4, 8)])
