"""Average six readings without the highest and the lowest."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)

for _ in range(12):
    total, low, high = 0, 1023, 0
    for _ in range(6):
        value = eye.raw()
        total += value
        low = min(low, value)
        high = max(high, value)
    print((total - low - high) // 4)
