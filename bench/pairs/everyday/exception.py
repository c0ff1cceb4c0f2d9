"""Giving up on a bad reading."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


class LostError(Exception):
    pass


def error() -> int:
    reading = eye.raw()
    if reading > 800:
        raise LostError
    return reading - 500


for _ in range(20):
    try:
        print(error())
    except LostError:
        print(0)
