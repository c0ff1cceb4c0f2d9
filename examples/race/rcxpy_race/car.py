"""A car, with wheels on A and C, a lamp on B, and light sensors that look down on S1 and S3."""

from typing import Final

from signals import GATES, Counter, Flag

from rcx import DriveBase, LightSensor, Motor, Port, task, wait
from rcx.codes import Move, Phase
from rcx.gamelink import GameLink

NUMBER: Final = 1  # The roster sets these two.
CLASSIC: Final = False
SHADE: Final = 25  # Each gate reads so much darker than the one before. Start the car on white.
LEAST_RUN: Final = 15  # Tenths of a second of driving ahead between two gates.

wheels, lamp = DriveBase(Motor(Port.A), Motor(Port.C)), Motor(Port.B)
left, right = LightSensor(Port.S1), LightSensor(Port.S3)
link = GameLink(NUMBER, CLASSIC, counters=len(Counter), commands=True)
wait(100)
left_white, right_white = left.raw(), right.raw()
move: int = Move.STOP
run = 0


def obey() -> None:
    global move
    move = link.move if link.playing or link.by_operator else Move.STOP
    wheels.dc(100 * (move // 3 - 1), 100 * (move % 3 - 1))
    lamp.dc(100 if link.command == Flag.LAST_LAP else 0)
    if link.phase == Phase.RESET:
        watch_gates.start()


@task
def measure_run() -> None:
    """Backing counts against it, so a car that rocks on a line gets nowhere."""
    global run
    run = 0
    while True:
        wait(100)
        run = min(max(run + (move == Move.FORWARD) - (move // 3 + move % 3 < 2), 0), 2 * LEAST_RUN)


@task
def watch_gates() -> None:
    """A gate's number is the darkest shade that both sensors saw on it. Only the next in turn counts."""
    passed = darkest = 0
    while True:
        shade = (min(left.raw() - left_white, right.raw() - right_white) + SHADE // 2) // SHADE
        darkest = max(darkest, min(shade, GATES))
        if darkest > 0 and shade <= 0:
            if link.playing and run >= LEAST_RUN and darkest != (passed - 1) % GATES + 1:
                link.count(Counter.GATE if darkest == passed + 1 else Counter.WRONG_GATE)
                passed = darkest % GATES if darkest == passed + 1 else passed
            darkest = 0
            measure_run.start()
        wait(10)


measure_run.start()
watch_gates.start()
link.serve(obey)
