"""Proportional and derivative steering along an edge."""

from rcx import LightSensor, Motor, Port

eye = LightSensor(Port.S1)
left, right = Motor(Port.A), Motor(Port.C)

last = 0
effort = 0
for _ in range(60):
    error = eye.raw() // 8 - 64
    turn = max(-39, min(39, 2 * error - last))
    last = error
    left.dc(52 + turn)
    right.dc(52 - turn)
    effort += abs(turn)
print(effort)
