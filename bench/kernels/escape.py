"""Cruise, back off from the dark, and then turn for a while."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

mode = timer = distance = 0
for _ in range(120):
    if mode == 0 and eye.raw() > 700:
        mode, timer = 1, 3
    elif mode == 1 and timer == 0:
        mode, timer = 2, 2
    elif mode == 2 and timer == 0:
        mode = 0
    if timer > 0:
        timer -= 1
    distance += (2, -1, 0)[mode]
print(distance)
