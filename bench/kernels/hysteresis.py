"""Count dark stripes, with two thresholds."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

is_dark = False
stripes = 0
for _ in range(100):
    reading = eye.raw()
    if is_dark:
        if reading < 400:
            is_dark = False
    elif reading > 600:
        is_dark = True
        stripes += 1
print(stripes)
