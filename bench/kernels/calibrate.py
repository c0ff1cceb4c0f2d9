"""Find the darkest and lightest floor, and the threshold between them."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

lowest, highest = 1023, 0
for _ in range(100):
    reading = eye.raw()
    lowest = min(lowest, reading)
    highest = max(highest, reading)
print((lowest + highest) // 2)
