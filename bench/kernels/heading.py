"""A heading turns toward a goal by the shorter way round."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def difference(a: int, b: int) -> int:
    return (a - b + 180) % 360 - 180


heading = 0
for i in range(30):
    goal = (eye.raw() + i * 47) % 360
    heading = (heading + difference(goal, heading) // 3) % 360
    print(heading)
