"""Sort six readings by insertion, and log the middle two."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

values = [0] * 6
for count in range(6):
    value = eye.raw()
    place = count
    while place > 0 and values[place - 1] > value:
        values[place] = values[place - 1]
        place -= 1
    values[place] = value
print(values[2])
print(values[3])
