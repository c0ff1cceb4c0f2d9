"""A count of dark readings."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

print(sum(1 for _ in range(30) if eye.raw() > 500))
