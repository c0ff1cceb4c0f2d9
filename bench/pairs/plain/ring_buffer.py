"""The mean of the last few readings."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

last = [0] * 5
count = place = 0
for _ in range(20):
    last[place] = eye.raw()
    place = (place + 1) % 5
    count = min(count + 1, 5)
    total = 0
    for index in range(count):
        total += last[index]
    print(total // count)
