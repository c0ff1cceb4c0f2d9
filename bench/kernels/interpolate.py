"""A sensor made linear by interpolating in a table."""

from rcx import LightSensor, Port

CURVE = (0, 12, 30, 55, 90, 140, 200, 280, 400)
eye = LightSensor(Port.S1)


def linear(raw: int) -> int:
    index, part = divmod(raw, 128)
    low = CURVE[index]
    return low + (CURVE[index + 1] - low) * part // 128


for i in range(30):
    print(linear((eye.raw() + i * 37) % 1024))
