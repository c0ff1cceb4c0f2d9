"""Search, follow and back off, as a state machine."""

from enum import IntEnum

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


class State(IntEnum):
    SEARCH = 0
    FOLLOW = 1
    BACK_OFF = 2


state = State.SEARCH
timer = 0
distance = 0
for _ in range(100):
    reading = eye.raw()
    match state:
        case State.SEARCH:
            if reading > 600:
                state = State.FOLLOW
        case State.FOLLOW:
            distance += 2
            if reading < 300:
                state = State.BACK_OFF
                timer = 4
        case State.BACK_OFF:
            distance -= 1
            timer -= 1
            if reading > 900 or timer == 0:
                state = State.SEARCH
print(distance)
