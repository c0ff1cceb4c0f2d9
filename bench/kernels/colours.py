"""Name the colour under the sensor, and report each change."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def colour(value: int) -> int:
    if value < 300:
        return 0
    if value < 550:
        return 1
    if value < 750:
        return 2
    return 3


last = -1
for _ in range(80):
    now = colour(eye.raw())
    if now != last:
        print(now)
        last = now
