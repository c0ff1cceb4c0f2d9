"""Move a speed toward its target, a few steps at a time."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def approach(value: int, target: int, step: int) -> int:
    if value < target - step:
        return value + step
    if value > target + step:
        return value - step
    return target


speed = 0
for _ in range(60):
    speed = approach(speed, eye.raw() // 5 - 100, 8)
    print(speed)
