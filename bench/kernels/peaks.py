"""Find the peaks that stand well above the valley before them."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

previous = valley = eye.raw()
rising = False
peaks = 0
for _ in range(100):
    value = eye.raw()
    if value > previous:
        rising = True
    elif value < previous:
        if rising and previous - valley > 150:
            peaks += 1
            valley = value
        rising = False
    valley = min(valley, value)
    previous = value
print(peaks)
