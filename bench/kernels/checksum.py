"""A rolling checksum, and its decimal digits."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

check = 0
for place in range(40):
    check = (check * 7 + eye.raw() + place) % 251
while check > 0:
    print(check % 10)
    check //= 10
