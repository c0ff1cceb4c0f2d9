"""Steps of the Collatz sequence."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)
for k in range(4):
    n = eye.raw() // 64 + k + 3
    steps = 0
    while n != 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1
        steps += 1
    print(steps)
