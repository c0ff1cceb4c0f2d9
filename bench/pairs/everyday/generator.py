"""Smoothed readings."""

from collections.abc import Iterator

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def smoothed(count: int) -> Iterator[int]:
    level = eye.raw()
    for _ in range(count):
        level = (level * 3 + eye.raw()) // 4
        yield level


for level in smoothed(20):
    print(level)
