"""Spread pulses evenly, so that their share follows the reading."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

error = pulses = 0
for _ in range(20):
    duty = eye.raw() * 10 // 103
    for _ in range(5):
        error += duty
        if error >= 100:
            error -= 100
            pulses += 1
print(pulses)
