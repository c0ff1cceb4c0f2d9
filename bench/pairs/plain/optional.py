"""The last reading, once there is one."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

has_last, last = False, 0
for _ in range(20):
    reading = eye.raw()
    if has_last:
        print(reading - last)
    has_last, last = True, reading
