"""Whether any reading is dark."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

for _ in range(10):
    found = False
    for _ in range(5):
        if eye.raw() > 700:
            found = True
            break
    print(found)
