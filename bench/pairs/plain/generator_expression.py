"""A count of dark readings."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

count = 0
for _ in range(30):
    if eye.raw() > 500:
        count += 1
print(count)
