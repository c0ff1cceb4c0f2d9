"""Sumo wrestler: search, push, and stay inside the white ring."""
import random
from enum import Enum, auto

from rcx import *

EDGE = 55
BOUT_MS = 90_000


class State(Enum):
    SEARCH = auto()
    PUSH = auto()
    RETREAT = auto()


robot = DriveBase(Motor(Port.A), Motor(Port.C))
floor = LightSensor(Port.S2)
bumpers = [TouchSensor(port) for port in (Port.S1, Port.S3)]


def decide() -> State:
    if floor.reflection() > EDGE:
        return State.RETREAT
    if any(bumper.pressed() for bumper in bumpers):
        return State.PUSH
    return State.SEARCH


def countdown(seconds=5):
    for remaining in reversed(range(1, seconds + 1)):
        display.number(remaining)
        speaker.beep(880 if remaining == 1 else 440)
        wait(900)


countdown()
bout = StopWatch()
previous = None

while bout.time() < BOUT_MS:
    state = decide()
    if state is not previous:
        print(f"{bout.seconds():>3}s {state.name}")
        previous = state

    match state:
        case State.SEARCH:
            robot.drive(50, turn=15)
        case State.PUSH:
            left, right = (bumper.pressed() for bumper in bumpers)
            robot.drive(80, 20 * (right - left))
        case State.RETREAT:
            robot.drive(-100)
            wait(600)
            robot.drive(0, random.choice([-80, 80]))
            wait(random.randint(300, 800))
    wait(10)

robot.brake()
speaker.play(3)
