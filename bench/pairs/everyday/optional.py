"""The last reading, once there is one."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

last: int | None = None
for _ in range(20):
    reading = eye.raw()
    if last is not None:
        print(reading - last)
    last = reading
