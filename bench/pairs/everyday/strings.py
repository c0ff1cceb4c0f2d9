"""A state that is a word."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

state = "seek"
for _ in range(30):
    reading = eye.raw()
    if state == "seek" and reading > 600:
        state = "follow"
    elif state == "follow" and reading < 300:
        state = "seek"
    if state == "follow":
        print(reading)
