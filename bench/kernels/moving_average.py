"""The mean of the last eight readings, in a ring."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

ring = [0] * 8
total = 0
place = 0
for _ in range(64):
    reading = eye.raw()
    total += reading - ring[place]
    ring[place] = reading
    place = (place + 1) % 8
    print(total // 8)
