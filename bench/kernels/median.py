"""The median of each three readings, summed."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def median(a: int, b: int, c: int) -> int:
    if a > b:
        a, b = b, a
    if b > c:
        b = c
    return max(a, b)


total = 0
for _ in range(30):
    total += median(eye.raw(), eye.raw(), eye.raw())
print(total)
