"""Follow a two-bit encoder through a table of steps."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

STEPS = (0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0)
position = 0
previous = 0
for _ in range(100):
    phase = eye.raw() // 256
    position += STEPS[previous * 4 + phase]
    previous = phase
print(position)
