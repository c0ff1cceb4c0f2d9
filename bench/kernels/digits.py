"""Add up the decimal digits of each reading."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

total = 0
for _ in range(30):
    number = eye.raw()
    while number > 0:
        number, digit = divmod(number, 10)
        total += digit
print(total)
