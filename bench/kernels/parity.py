"""The parity of each reading, as a bit count."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def ones(bits: int) -> int:
    count = 0
    while bits:
        count += bits & 1
        bits >>= 1
    return count


odd = 0
for _ in range(20):
    odd += ones(eye.raw()) % 2
print(odd)
