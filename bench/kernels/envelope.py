"""Follow the highest reading at once, and let it sink slowly."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

envelope = 0
for _ in range(60):
    value = eye.raw()
    if value > envelope:
        envelope = value
    else:
        envelope -= (envelope - value) >> 3
    print(envelope)
