"""Count presses that last for three readings."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

state = False
run = 0
presses = 0
for _ in range(120):
    pressed = eye.raw() < 500
    if pressed == state:
        run = 0
    else:
        run += 1
        if run >= 3:
            state = pressed
            run = 0
            if state:
                presses += 1
print(presses)
