"""The dark readings, kept."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

dark = []
for _ in range(12):
    reading = eye.raw()
    if reading > 400:
        dark.append(reading)
for reading in dark:
    print(reading)
