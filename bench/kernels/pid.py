"""A PID controller with a clamped integral drives a simple plant."""

from rcx import LightSensor, Port

eye = LightSensor(Port.S1)


def clamp(value: int, low: int, high: int) -> int:
    return max(low, min(high, value))


class Pid:
    def __init__(self, kp: int, ki: int, kd: int) -> None:
        self.kp, self.ki, self.kd = kp, ki, kd
        self.integral = 0
        self.last = 0

    def step(self, error: int) -> int:
        self.integral = clamp(self.integral + error, -500, 500)
        change = error - self.last
        self.last = error
        return (self.kp * error + self.ki * self.integral + self.kd * change) // 10


pid = Pid(6, 1, 3)
position = 0
for _ in range(40):
    position += clamp(pid.step(eye.raw() - position), -100, 100)
    print(position)
