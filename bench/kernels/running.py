"""A running sum over a ring, and a filter that may go below zero."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)
ring = [0] * 6
head = total = trend = 0
for n in range(40):
    value = eye.raw() // 4 + n % 7
    total += value - ring[head]
    ring[head] = value
    head += 1
    if head == 6:
        head = 0
    trend += (total // 6 - value - trend) // 4
    print(trend)
