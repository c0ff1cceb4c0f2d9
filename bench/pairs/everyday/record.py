"""A point that is made anew in each turn."""

from dataclasses import dataclass

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


@dataclass(frozen=True)
class Point:
    x: int
    y: int

    def __add__(self, other: "Point") -> "Point":
        return Point(self.x + other.x, self.y + other.y)


here = Point(0, 0)
for _ in range(20):
    here += Point(eye.raw() % 8, eye.raw() // 100)
print(here.x)
print(here.y)
