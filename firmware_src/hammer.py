"""The player's robot: fast wheels, a hammer, and bumpers all round. Its behaviours run side by side."""

from typing import Final

import chassis
from rcx import Motor, Port, RotationSensor, TouchSensor, speaker, task, wait, wait_until
from rcx.codes import Condition, Move, Phase
from rcx.gamelink import GameLink

NUMBER: Final = 1  # The roster sets these two.
CLASSIC: Final = False

STRIKE_TIME: Final = 250
LONGEST_RISE: Final = 1000
TOP: Final = 1  # In steps of the rotation sensor. Start the robot with its hammer up.
LAST_LIFT: Final = 100  # On to the stop, so that steps which the sensor misses do not add up.
BUMP_TIME: Final = 300  # A bumper that rattles counts once in this time.
LONGEST_BUMP: Final = 8000

hammer = Motor(Port.B)
hammer_angle = RotationSensor(Port.S1)
bumpers = TouchSensor(Port.S2)
link = GameLink(NUMBER, CLASSIC)
is_stuck = False
is_jammed = False


def report_condition() -> None:
    """A report has room for one fault, and mending one must not hide the other."""
    if is_jammed:
        link.report(Condition.JAMMED)
    else:
        link.report(Condition.STUCK if is_stuck else Condition.FINE)


def remote_control() -> None:
    """Pass the PC's order on to the wheels, which keep to it until the next one."""
    chassis.drive(link.move if link.playing or link.by_operator else Move.STOP, 100)
    if link.phase == Phase.RESET:
        report_condition()


@task
def drive_hammer() -> None:
    """Strike for a set time, since something may be in the way. Then rise to the top."""
    global is_jammed
    while True:
        wait_until(lambda: link.action)
        hammer.dc(100)
        speaker.beep(300, STRIKE_TIME)
        hammer.dc(-100)
        # The timeout saves the motor when the hammer is trapped, or its sensor has slipped.
        is_jammed = not wait_until(lambda: hammer_angle.steps() <= TOP, timeout=LONGEST_RISE)
        wait(LAST_LIFT)
        hammer.brake()
        hammer_angle.reset_angle()
        report_condition()


@task
def collision_detection() -> None:
    """Count each hit on the bumpers, and let the player hear it."""
    global is_stuck
    while True:
        while not bumpers.pressed():
            wait(20)  # A task that rests leaves more time for steering.
        if link.playing:
            link.count_hit()
            speaker.beep(120, 150, wait=False)
        wait(BUMP_TIME)
        while not wait_until(lambda: not bumpers.pressed(), timeout=LONGEST_BUMP):
            is_stuck = True
            report_condition()
        is_stuck = False
        report_condition()


drive_hammer.start()
collision_detection.start()
link.serve(remote_control)
