"""Whether any reading is dark."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

for _ in range(10):
    print(any(eye.raw() > 700 for _ in range(5)))
