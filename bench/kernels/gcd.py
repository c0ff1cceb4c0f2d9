"""Greatest common divisors, as for a gear ratio."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def gcd(a: int, b: int) -> int:
    while b:
        a, b = b, a % b
    return a


total = 0
for teeth in range(8, 48, 2):
    total += gcd(eye.raw(), teeth)
print(total)
