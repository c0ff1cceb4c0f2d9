"""A point that is made anew in each turn."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

x = y = 0
for _ in range(20):
    x += eye.raw() % 8
    y += eye.raw() // 100
print(x)
print(y)
