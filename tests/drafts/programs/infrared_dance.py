"""Two robots dance together. Load this on both; press one's button to make it lead."""
import random
from enum import IntEnum

from rcx import DriveBase, Motor, Port, TouchSensor, ir, speaker, wait, wait_until

Move = IntEnum("Move", ["FORWARD", "BACK", "LEFT", "RIGHT", "BOW"])
ACK = 0x80
WHEELS = {
    Move.FORWARD: (60, 60),
    Move.BACK: (-60, -60),
    Move.LEFT: (-60, 60),
    Move.RIGHT: (60, -60),
}

robot = DriveBase(Motor(Port.A), Motor(Port.C))
button = TouchSensor(Port.S1)


def perform(move: Move, beats: int) -> None:
    robot.dc(*WHEELS.get(move, (0, 0)))
    wait(beats * 300)
    robot.brake()


def send(move: Move, beats: int, retries: int = 3) -> None:
    message = move << 4 | beats
    for _ in range(retries):
        ir.send(message)
        if wait_until(ir.available, timeout=400) and ir.receive() == message | ACK:
            return
    raise TimeoutError(f"no answer to {move.name}")


def lead() -> None:
    steps = [(random.choice(list(WHEELS)), random.randint(1, 4)) for _ in range(8)]
    try:
        for move, beats in steps + steps[::-1] + [(Move.BOW, 1)]:
            send(move, beats)
            perform(move, beats)
    except TimeoutError as error:
        print(f"partner lost: {error}")
        speaker.play(4)


def follow() -> None:
    move = None
    while move != Move.BOW:
        wait_until(ir.available)
        message = ir.receive()
        code, beats = divmod(message, 16)
        try:
            move = Move(code)
        except ValueError:
            continue
        ir.send(message | ACK)
        perform(move, beats)


ir.long_range()
wait_until(lambda: button.pressed() or ir.available())
role = lead if button.pressed() else follow
role()
