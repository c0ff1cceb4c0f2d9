"""Steer in proportion to the error, but ignore a small one."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def steer(error: int) -> int:
    if abs(error) < 40:
        return 0
    return max(-100, min(100, error // 3))


total = 0
for _ in range(60):
    total += steer(eye.raw() - 500)
print(total)
