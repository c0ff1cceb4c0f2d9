"""Readings in a list."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

readings = [eye.raw() // 4 for _ in range(8)]
print(max(readings) - min(readings))
