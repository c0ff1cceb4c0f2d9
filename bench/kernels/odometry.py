"""Keep track of a robot that drives on a grid."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

DX = (0, 1, 0, -1)
DY = (1, 0, -1, 0)
x = y = heading = 0
for _ in range(60):
    value = eye.raw()
    if value < 300:
        heading = (heading - 1) % 4
    elif value > 700:
        heading = (heading + 1) % 4
    x += DX[heading]
    y += DY[heading]
print(x)
print(y)
