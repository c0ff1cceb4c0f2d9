"""The mean of a window of eight, summed afresh each round."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)
window = [0] * 8
for n in range(32):
    window[n % 8] = eye.raw() + n
    print(sum(window) // len(window))
