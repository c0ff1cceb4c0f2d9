"""A table of moves."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

MOVES = ((50, 10), (-30, 20), (80, 5), (0, 7))
for _ in range(20):
    power, time = MOVES[eye.raw() % 4]
    print(power * time)
