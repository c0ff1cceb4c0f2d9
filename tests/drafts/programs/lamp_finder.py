"""Spin round, face the brightest direction, drive that way, and repeat."""
import random
import time
from collections import deque, namedtuple

from rcx import DriveBase, LightSensor, Motor, Port, TouchSensor, display, speaker

Reading = namedtuple("Reading", "sector brightness")

SECTORS = 12
FULL_TURN_S = 3.6
ARRIVED = 85

robot = DriveBase(Motor(Port.A), Motor(Port.C))
eye = LightSensor(Port.S2)
bumper = TouchSensor(Port.S1)


def turn(sectors):
    robot.drive(0, 50 if sectors > 0 else -50)
    time.sleep(abs(sectors) * FULL_TURN_S / SECTORS)
    robot.brake()


def scan():
    for sector in range(SECTORS):
        yield Reading(sector, eye.reflection())
        turn(1)


def approach(seconds=4.0):
    """Drive until the light fades, something is in the way, or time is up."""
    recent = deque(maxlen=5)
    peak = 0
    deadline = time.monotonic() + seconds
    robot.drive(70)
    while time.monotonic() < deadline:
        if bumper.pressed():
            robot.drive(-60)
            time.sleep(0.5)
            turn(random.choice((-3, 3)))
            break
        recent.append(eye.reflection())
        average = sum(recent) / len(recent)
        peak = max(peak, average)
        if average < 0.9 * peak:
            break
        time.sleep(0.05)
    robot.brake()


while eye.reflection() < ARRIVED:
    best = max(scan(), key=lambda reading: reading.brightness)
    display.number(best.brightness)
    turn(best.sector if best.sector <= SECTORS // 2 else best.sector - SECTORS)
    approach()

for pitch in (523, 659, 784):
    speaker.beep(pitch, 150)
