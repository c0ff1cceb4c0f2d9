"""Smoothed readings."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

level = eye.raw()
for _ in range(20):
    level = (level * 3 + eye.raw()) // 4
    print(level)
