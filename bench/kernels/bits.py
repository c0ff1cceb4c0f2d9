"""The bits of a byte, most significant first, are counted into runs."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)
runs = 0
for n in range(10):
    byte = (eye.raw() + n * 29) & 255
    last = 0
    for i in range(7, -1, -1):
        bit = (byte >> i) & 1
        if bit != last:
            runs += 1
        last = bit
print(runs)
