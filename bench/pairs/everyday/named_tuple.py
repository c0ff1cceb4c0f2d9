"""A table of moves."""

from typing import NamedTuple

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


class Move(NamedTuple):
    power: int
    time: int


MOVES = [Move(50, 10), Move(-30, 20), Move(80, 5), Move(0, 7)]
for _ in range(20):
    move = MOVES[eye.raw() % 4]
    print(move.power * move.time)
