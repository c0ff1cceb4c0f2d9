"""A shift register makes noise, and two of its bit fields are used."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)
state = eye.raw() | 1
total = 0
for _ in range(50):
    bit = (state ^ (state >> 3)) & 1
    state = (state >> 1) | (bit << 9)
    if (state >> 4) & 3 == 2:
        total += state & 15
print(total)
