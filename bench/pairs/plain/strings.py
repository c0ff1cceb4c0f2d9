"""A state that is a word."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

SEEK, FOLLOW = 0, 1
state = SEEK
for _ in range(30):
    reading = eye.raw()
    if state == SEEK and reading > 600:
        state = FOLLOW
    elif state == FOLLOW and reading < 300:
        state = SEEK
    if state == FOLLOW:
        print(reading)
