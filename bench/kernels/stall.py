"""Raise an alarm when the readings have hardly moved for a while."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


class Stall:
    def __init__(self, patience: int) -> None:
        self.patience = patience
        self.last = 0
        self.still = 0

    def update(self, value: int) -> bool:
        if abs(value - self.last) < 120:
            self.still = min(self.still + 1, self.patience)
        else:
            self.still = 0
        self.last = value
        return self.still == self.patience


stall = Stall(3)
alarms = 0
for _ in range(100):
    if stall.update(eye.raw()):
        alarms += 1
print(alarms)
