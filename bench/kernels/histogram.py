"""Sort readings into four bins."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

bins = [0] * 4
for _ in range(80):
    bins[eye.raw() // 256] += 1
for count in bins:
    print(count)
