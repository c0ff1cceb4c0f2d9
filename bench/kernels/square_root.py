"""Integer square roots by Newton's method."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def isqrt(n: int) -> int:
    if n < 2:
        return n
    x = n
    y = (x + 1) // 2
    while y < x:
        x = y
        y = (x + n // x) // 2
    return x


for k in range(1, 11):
    print(isqrt(eye.raw() * k))
