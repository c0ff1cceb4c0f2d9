"""An alpha-beta filter estimates a position and its speed."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

position, speed = eye.raw(), 0
for _ in range(50):
    position += speed
    residual = eye.raw() - position
    position += residual // 2
    speed += residual // 8
print(position)
print(speed)
