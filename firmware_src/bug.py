"""The bug: it roams, keeps off the black, and lies stunned for a while when its shield is hit.

Each behaviour runs by itself and claims the wheels. The end of this file ranks them.
"""

import random
from typing import Final

import chassis
from rcx import LightSensor, Motor, Port, TouchSensor, battery, speaker, task, wait, wait_until
from rcx.codes import Condition, Move, Phase
from rcx.gamelink import GameLink
from rcx.subsumption import Arbiter, Layer

NUMBER: Final = 2  # The roster sets these two.
CLASSIC: Final = False

# Thresholds above each eye's own raw reading on white: about halfway to a patch's, and to black's.
# Start the bug on white.
PATCH: Final = 14
BLACK: Final = 42
SAG: Final = 400  # Millivolts that stalled wheels take from the battery.
CROSSING_TIME: Final = 6000  # Longer than it takes to cross the field.
LONGEST_SPIN: Final = 1500
GLANCE: Final = 200  # How often the slower behaviours look.
STEP: Final = 20  # Milliseconds for each count of the random walk's timers.
SHAKE_TIME: Final = 600
WARNING_TIME: Final = 1600
BUZZ: Final = 4

left_eye = LightSensor(Port.S1)
right_eye = LightSensor(Port.S3)
shield = TouchSensor(Port.S2)
mouth = Motor(Port.B)  # The lamps in its eyes are on the same wire.
link = GameLink(NUMBER, CLASSIC)

wait(100)  # The sensors' lamps need a moment.
left_black = left_eye.raw() + BLACK
right_black = right_eye.raw() + BLACK
floor_changed = False
way_out: int = Move.FORWARD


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


def collision(wheels: Layer) -> None:
    """3. Back off if the battery sags, or if the floor never changes: fresh batteries make wheels slip."""
    global left_black, right_black, floor_changed
    while True:
        usual = battery.voltage()
        for _ in range(CROSSING_TIME // GLANCE):
            wait(GLANCE)
            if floor_changed or wheels.is_subsumed() or battery.voltage() < usual - SAG:
                break
        if not floor_changed and not wheels.is_subsumed():
            wheels.claim(Move.BACK)
            speaker.beep(800, 60)
            speaker.beep(1600, 120)
            wait(400)
            wheels.claim(Move.SPIN_RIGHT)
            wait(500)
            wheels.release()
            # A bug that was started on black sees no edge either, so it takes the floor's measure again.
            left_black = min(left_black, left_eye.raw() + BLACK)
            right_black = min(right_black, right_eye.raw() + BLACK)
        floor_changed = False


def sees_black() -> bool:
    return left_eye.raw() > left_black or right_eye.raw() > right_black


def sees_white() -> bool:
    return not sees_black()


def avoid_dark(wheels: Layer) -> None:
    """4. Turn away from black, or spin if both eyes see it. Then send the walk on the same way."""
    global floor_changed, way_out
    while True:
        wait_until(sees_black)
        way_out = Move.RIGHT if left_eye.raw() > left_black else Move.LEFT
        wheels.claim(way_out, at_once=True)
        floor_changed = True
        while sees_black():
            if left_eye.raw() > left_black and right_eye.raw() > right_black:
                wheels.claim(Move.SPIN_RIGHT if way_out == Move.RIGHT else Move.SPIN_LEFT, at_once=True)
                if not wait_until(sees_white, timeout=LONGEST_SPIN):
                    # It has been pushed so far onto the black that it needs a wider circle to find white.
                    wheels.claim(way_out)
                    wait_until(sees_white)
            wait(20)
        walk.start()
        wheels.release()


def random_walk(wheels: Layer) -> None:
    """5. Go mostly forwards, turn now and then, spin seldom and briefly, and never go backwards."""
    move, timer = way_out, 40
    while True:
        wheels.claim(move)
        wait(timer * STEP)
        match random.randrange(8):
            case 0:
                move, timer = Move.RIGHT, 50
            case 1:
                move, timer = Move.LEFT, 50
            case 2:
                move, timer = Move.SPIN_RIGHT, 30
            case 3:
                move, timer = Move.SPIN_LEFT, 30
            case _:
                move, timer = Move.FORWARD, 60


@task
def eat() -> None:
    """Work the mouth and light the eyes on a coloured patch, or on command."""
    while True:
        wait(GLANCE)
        on_patch = left_black - (BLACK - PATCH) < left_eye.raw() <= left_black
        if link.action or (on_patch and link.playing and not link.steered):
            mouth.dc(100)
        else:
            mouth.stop()


# Who gets the wheels, from the highest claim down.
arbiter = Arbiter(lambda move: chassis.drive(move, link.power), rest=Move.STOP)
operator = arbiter.add_layer()
stun = arbiter.add_behaviour(stunned)
player = arbiter.add_layer()
arbiter.add_behaviour(collision)
arbiter.add_behaviour(avoid_dark)
walk = arbiter.add_behaviour(random_walk)

arbiter.start()
eat.start()
link.serve(remote_control)
