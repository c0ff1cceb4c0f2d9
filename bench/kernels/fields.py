"""Commands packed into bit fields are taken apart and obeyed."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def unpack(word: int) -> tuple[int, int, bool]:
    return (word >> 5) & 3, word & 15, bool(word & 16)


x = y = 0
word = eye.raw()
for _ in range(40):
    word = (word * 13 + 7) & 0x3FF
    kind, amount, is_back = unpack(word)
    if is_back:
        amount = -amount
    if kind == 0:
        x += amount
    elif kind == 1:
        y += amount
    elif kind == 2:
        x, y = y, x
print(x)
print(y)
