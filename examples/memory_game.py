"""The memory game on one brick: repeat the tones on three touch sensors. Eight in a row wins."""

import random
from typing import Final

from rcx import Port, TouchSensor, display, speaker, wait, wait_until
from rcx.sequence import TargetSequence

LENGTH: Final = 8
TONES: Final = (330, 440, 587)

buttons = (TouchSensor(Port.S1), TouchSensor(Port.S2), TouchSensor(Port.S3))
rules = TargetSequence((3, 3, 3), LENGTH)
steps: list[int] = []


def show(button: int) -> None:
    display.number(button + 1)
    speaker.beep(TONES[button], 300)


def pressed() -> int | None:
    for number, button in enumerate(buttons):
        if button.pressed():
            return number
    return None


def play() -> int:
    """Gives the number of rounds that the player got right."""
    for level in range(LENGTH):
        steps.append(rules.draw(random.randrange))
        wait(800)
        for step in steps:
            show(step)
            wait(200)
        for step in steps:
            wait_until(lambda: pressed() is not None, timeout=5000)
            if pressed() != step:
                return level
            show(step)
            wait_until(lambda: pressed() is None)
    return LENGTH


rounds = play()
speaker.play(3 if rounds == LENGTH else 4)
print(rounds)
