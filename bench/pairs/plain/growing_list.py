"""The dark readings, kept."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

dark = [0] * 12
count = 0
for _ in range(12):
    reading = eye.raw()
    if reading > 400:
        dark[count] = reading
        count += 1
for place in range(count):
    print(dark[place])
