"""The hunter: a bug that seeks the lamp on the hammer, and rams it. A blow stuns it as it does any bug.

Its light sensors look ahead, so it cannot see the black border. It backs off often, which frees it at walls.
"""

import random
from typing import Final

import chassis
import eyes
from rcx import Motor, Port, TouchSensor, speaker, wait, wait_until
from rcx.codes import Condition, Move, Phase
from rcx.gamelink import GameLink
from rcx.subsumption import Arbiter, Layer

NUMBER: Final = 2  # The roster sets these two.
CLASSIC: Final = False

LOOK: Final = 40
GLANCE: Final = 200
TOUCHING: Final = 135  # The brightness of a lamp that is about a hand away.
LAST_PUSH: Final = 500
LONGEST_CHASE: Final = 100  # Looks. After so many, something must be in the way.
SHAKE_TIME: Final = 600
WARNING_TIME: Final = 1600
BUZZ: Final = 4

shield = TouchSensor(Port.S2)
mouth = Motor(Port.B)
link = GameLink(NUMBER, CLASSIC)


def remote_control() -> None:
    """1. The operator can drive a stunned bug. A bug that a player steers can be stunned."""
    if link.by_operator:
        operator.claim(link.move)
    elif link.playing:
        operator.release()
    else:
        operator.claim(Move.STOP)
    if link.steered:
        player.claim(link.move, at_once=True)
    else:
        player.release()
    if link.phase == Phase.RESET:
        stun.start()


def stunned(wheels: Layer) -> None:
    """2. Count the hit, shake, stand, and warn with ever shorter pauses before waking."""
    while True:
        while shield.pressed():
            link.report(Condition.STUCK)
            wait(GLANCE)
        link.report(Condition.FINE)
        wait_until(lambda: shield.pressed() and link.playing)
        link.report(Condition.STUNNED)
        link.count_hit(urgent=True)
        speaker.play(BUZZ)
        for _ in range(2):
            wheels.claim(Move.SPIN_LEFT)
            wait(SHAKE_TIME // 4)
            wheels.claim(Move.SPIN_RIGHT)
            wait(SHAKE_TIME // 4)
        wheels.claim(Move.STOP)
        wait(link.stun_time - (SHAKE_TIME + WARNING_TIME))
        for pause in range(350, 0, -50):
            speaker.beep(1200, 30)
            wait(pause)
        wheels.release()


def hunt(wheels: Layer) -> None:
    """3. Charge at the lamp. Then back off: a bumper that stays pressed counts only once."""
    while True:
        while (way := eyes.way_to_lamp()) == Move.STOP:
            wait(LOOK)
        mouth.dc(100)
        for _ in range(LONGEST_CHASE):
            wheels.claim(way)
            wait(LOOK)
            way = eyes.way_to_lamp()
            if way == Move.STOP or eyes.brightness > TOUCHING:
                break
        if way != Move.STOP:
            wheels.claim(Move.FORWARD)
            wait(LAST_PUSH)
            wheels.claim(Move.BACK)
            wait(LAST_PUSH)
        mouth.stop()
        wheels.release()


def search(wheels: Layer) -> None:
    """4. Look all round, and then try another place."""
    while True:
        wheels.claim(Move.SPIN_LEFT if random.randrange(2) else Move.SPIN_RIGHT)
        wait(500 * random.randint(3, 6))
        wheels.claim(Move.FORWARD)
        wait(2000)
        wheels.claim(Move.BACK)
        wait(400)


# Who gets the wheels, from the highest claim down.
arbiter = Arbiter(lambda move: chassis.drive(move, link.power), rest=Move.STOP)
operator = arbiter.add_layer()
stun = arbiter.add_behaviour(stunned)
player = arbiter.add_layer()
arbiter.add_behaviour(hunt)
arbiter.add_behaviour(search)

wait(100)  # The sensors' lamps need a moment.
arbiter.start()
link.serve(remote_control)
