"""Tell long pulses from short ones, and gather them as bits."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

width = code = bits = 0
for _ in range(200):
    if eye.raw() > 500:
        width += 1
    elif width:
        code = code << 1 | (width > 3)
        bits += 1
        width = 0
        if bits == 4:
            print(code)
            code = bits = 0
