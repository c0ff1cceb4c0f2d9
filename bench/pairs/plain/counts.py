"""A count for each of a few keys."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

counts = [0] * 4
for _ in range(30):
    counts[eye.raw() // 256] += 1
for count in counts:
    print(count)
