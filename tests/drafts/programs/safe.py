"""A safe: turn the dial to a digit and press the button to enter it."""
from contextlib import contextmanager

from rcx import Motor, Port, RotationSensor, StopWatch, TouchSensor
from rcx import display, speaker, wait, wait_until

CODE = [4, 7, 1, 9]

dial = RotationSensor(Port.S1)
button = TouchSensor(Port.S2)
bolt = Motor(Port.A)


class TooSlow(Exception):
    """Nothing was entered in time."""


def read_digit(timeout=10_000):
    watch = StopWatch()
    while True:
        digit = dial.steps() // 2 % 10
        display.number(digit)
        if button.pressed():
            speaker.play(0)
            wait_until(lambda: not button.pressed())
            return digit
        if watch.time() > timeout:
            raise TooSlow
        wait(20)


def move_bolt(power):
    bolt.dc(power)
    wait(700)
    bolt.brake()


@contextmanager
def unlocked():
    move_bolt(60)
    try:
        yield
    finally:
        move_bolt(-60)


failures = 0
while True:
    try:
        entered = [read_digit() for _ in CODE]
    except TooSlow:
        speaker.play(2)
        continue

    if entered == CODE:
        failures = 0
        with unlocked():
            speaker.play(3)
            wait_until(button.pressed)
        wait_until(lambda: not button.pressed())
    else:
        failures += 1
        print("wrong code:", "".join(map(str, entered)))
        speaker.play(4)
        wait(1000 * min(2 ** failures, 30))
