"""The mean of the last few readings."""

from collections import deque

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

last: deque[int] = deque(maxlen=5)
for _ in range(20):
    last.append(eye.raw())
    print(sum(last) // len(last))
