"""A state machine that follows a table of tables."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)
NEXT = ((0, 1, 2), (2, 1, 3), (0, 3, 1), (1, 0, 2))
state = 0
seed = 5
visits = 0
for _ in range(60):
    seed = (seed * 11 + 7) % 64
    state = NEXT[state][(eye.raw() + seed) % 3]
    if state in (1, 3):
        visits += 1
print(visits)
