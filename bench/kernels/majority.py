"""Let three readings vote on each step."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def is_dark() -> bool:
    votes = 0
    for _ in range(3):
        votes += eye.raw() > 550
    return votes >= 2


position = 0
for _ in range(40):
    position += 2 if is_dark() else -1
print(position)
