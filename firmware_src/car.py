"""A stock car. A player may steer it; if none does, it takes revenge, seeks the others' lamps, or wanders.

Its three bumpers are stacked on S2. Each has a resistor of its own size, so the raw value tells them apart.
"""

import random
from typing import Final

import eyes
from rcx import Motor, Port, TouchSensor, speaker, task, wait, wait_until
from rcx.carcodes import Bumper, Wear
from rcx.codes import Move
from rcx.gamelink import GameLink
from rcx.subsumption import Arbiter, Layer

NUMBER: Final = 1  # The roster sets these five.
CLASSIC: Final = False
LEFT_RAW: Final = 120
RIGHT_RAW: Final = 260
REAR_RAW: Final = 400

OPEN_ABOVE: Final = 500
LOOK: Final = 40
BACKING_TIME: Final = 450
QUARTER_TURN: Final = 400

left_wheel, right_wheel, lamp = Motor(Port.A), Motor(Port.C), Motor(Port.B)
bumpers = TouchSensor(Port.S2)
link = GameLink(NUMBER, CLASSIC, counters=len(Bumper), commands=True)
last_hit: int = Bumper.REAR


def drive(move: int) -> None:
    """As well as a car in this state can."""
    wear = link.command
    power = 100 if wear == Wear.FINE else 55
    turn_wheel(left_wheel, move // 3 - 1, 15 if wear == Wear.PULLS_LEFT else power)
    turn_wheel(right_wheel, move % 3 - 1, 15 if wear == Wear.PULLS_RIGHT else power)


def turn_wheel(wheel: Motor, way: int, power: int) -> None:
    if way > 0:
        wheel.dc(power)
    elif way < 0:
        wheel.dc(-power)
    else:
        wheel.brake()


def remote_control() -> None:
    """The operator comes first, then the end of play or of the car, and then its player."""
    is_broken = link.command == Wear.BROKEN
    lamp.dc(0 if is_broken else 100)
    if link.by_operator or (link.steered and link.playing and not is_broken):
        driver.claim(link.move, at_once=True)
    elif link.playing and not is_broken:
        driver.release()
    else:
        driver.claim(Move.STOP, at_once=True)
    arbiter.refresh()


@task
def count_hits() -> None:
    """The brick counts the presses, so none is missed. The nearest of the three values says whose it was."""
    global last_hit
    counted = 0
    while True:
        wait(LOOK)
        presses = bumpers.presses() & 255  # First, so that a press which it has counted is also in `raw`.
        raw = bumpers.raw()
        if raw < OPEN_ABOVE:
            left, right, rear = abs(raw - LEFT_RAW), abs(raw - RIGHT_RAW), abs(raw - REAR_RAW)
            last_hit = (
                Bumper.LEFT if left <= min(right, rear) else Bumper.RIGHT if right <= rear else Bumper.REAR
            )
        if presses != counted:
            counted = (counted + 1) & 255
            link.count(last_hit)
            speaker.beep(150, 60, wait=False)


def revenge(wheels: Layer) -> None:
    """1. Hit from behind, turn to face the attacker. Hit in front, back off and turn away from that side."""
    while True:
        while not bumpers.pressed():
            wait(LOOK)
        wait(2 * LOOK)  # For `count_hits` to tell which it is.
        if last_hit == Bumper.REAR:
            wheels.claim(Move.FORWARD)
            wait(BACKING_TIME)
            wheels.claim(Move.SPIN_LEFT)
            wait(QUARTER_TURN)
            wait_until(lambda: eyes.brightness >= eyes.FAINTEST, timeout=2 * QUARTER_TURN)
        else:
            away = Move.SPIN_RIGHT if last_hit == Bumper.LEFT else Move.SPIN_LEFT
            wheels.claim(Move.BACK)
            wait(BACKING_TIME)
            wheels.claim(away)
            wait(QUARTER_TURN + 100 * random.randrange(4))
        wheels.release()


def seek(wheels: Layer) -> None:
    """2. Charge at a lamp."""
    while True:
        wait(LOOK)
        way = eyes.way_to_lamp()
        if way == Move.STOP:
            wheels.release()
        else:
            wheels.claim(way)


def wander(wheels: Layer) -> None:
    """3. Look all round, then try another place. The runs are short, so that few of them end at a wall."""
    while True:
        wheels.claim(Move.SPIN_LEFT if random.randrange(2) else Move.SPIN_RIGHT)
        wait(QUARTER_TURN * random.randint(2, 5))
        wheels.claim(Move.FORWARD)
        wait(1200)


arbiter = Arbiter(drive, rest=Move.STOP)
driver = arbiter.add_layer()
arbiter.add_behaviour(revenge)
arbiter.add_behaviour(seek)
arbiter.add_behaviour(wander)

lamp.dc(100)
wait(100)  # The sensors' lamps need a moment.
arbiter.start()
count_hits.start()
link.serve(remote_control)
