"""Readings in a list."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

readings = [0] * 8
for place in range(8):
    readings[place] = eye.raw() // 4
print(max(readings) - min(readings))
