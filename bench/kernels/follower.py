"""A proportional line follower that sets both motors every round."""

from rcx import LightSensor, Motor, Port

eye = LightSensor(Port.S1)
left, right = Motor(Port.A), Motor(Port.C)


def clamp(value: int, low: int, high: int) -> int:
    if value < low:
        return low
    if value > high:
        return high
    return value


total = 0
for step in range(40):
    error = eye.raw() - 400 - step * 5
    turn = clamp(error // 4, -40, 40)
    left.dc(55 + turn)
    right.dc(55 - turn)
    total += turn
print(total)
