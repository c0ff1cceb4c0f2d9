"""Sweep round, and turn the short way to the brightest direction."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

for _ in range(8):
    best, where = 1024, 0
    for step in range(12):
        value = eye.raw()
        if value < best:
            best, where = value, step
    angle = where * 30
    print(angle - 360 if angle > 180 else angle)
