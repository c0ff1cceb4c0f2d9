"""Watch for dark, dark, light, dark in the last four readings."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

history = found = 0
for _ in range(120):
    history = (history << 1 | (eye.raw() > 500)) & 15
    if history == 0b1101:
        found += 1
print(found)
