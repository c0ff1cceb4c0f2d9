"""Split a byte into a robot's number, a command and a flag."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

mine = 0
speed = 0
for _ in range(80):
    code = eye.raw() & 255
    if code >> 6 == 1:
        mine += 1
        command = (code >> 1) & 31
        speed += -command if code & 1 else command
print(mine)
print(speed)
