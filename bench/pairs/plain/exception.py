"""Giving up on a bad reading."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def error() -> tuple[bool, int]:
    reading = eye.raw()
    if reading > 800:
        return False, 0
    return True, reading - 500


for _ in range(20):
    is_found, value = error()
    if is_found:
        print(value)
    else:
        print(0)
