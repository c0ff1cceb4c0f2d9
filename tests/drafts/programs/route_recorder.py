"""Steer with two buttons to teach a route; the robot backtracks, then replays it."""
from __future__ import annotations

from dataclasses import dataclass, replace

from rcx import DriveBase, Motor, Port, StopWatch, TouchSensor, display, speaker, wait, wait_until

POWER = 60
IDLE_MS = 3000

robot = DriveBase(Motor(Port.A), Motor(Port.C))
left_button = TouchSensor(Port.S1)
right_button = TouchSensor(Port.S3)


@dataclass(frozen=True, slots=True)
class Segment:
    left: int
    right: int
    duration: int

    def backwards(self) -> Segment:
        return replace(self, left=-self.left, right=-self.right)


def controls() -> tuple[int, int]:
    return POWER * left_button.pressed(), POWER * right_button.pressed()


def record() -> list[Segment]:
    route = []
    watch = StopWatch()
    wait_until(lambda: any(controls()))
    while True:
        current = controls()
        robot.dc(*current)
        watch.reset()
        while controls() == current:
            if current == (0, 0) and watch.time() > IDLE_MS:
                return route
            wait(10)
        if any(current):
            route.append(Segment(*current, duration=watch.time()))
            display.number(len(route))


def replay(route: list[Segment]) -> None:
    for number, segment in enumerate(route, 1):
        display.number(number)
        robot.dc(segment.left, segment.right)
        wait(segment.duration)
    robot.brake()


route = [segment for segment in record() if segment.duration >= 50]
assert route, "nothing was recorded"
print(f"{len(route)} segments, {sum(s.duration for s in route) / 1000:.1f} s")
speaker.play(1)
replay([segment.backwards() for segment in reversed(route)])
wait(1000)
replay(route)
