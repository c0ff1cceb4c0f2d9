"""PID line follower with fractional gains, which prints what it does."""

from rcx import DriveBase, LightSensor, Motor, Port, wait

BLACK = 42
WHITE = 54
KP = 4.5
KI = 0.02
KD = 8.0
SPEED = 50


class PID:
    def __init__(self, kp: float, ki: float, kd: float) -> None:
        self.kp, self.ki, self.kd = kp, ki, kd
        self.integral = 0.0
        self.last = 0.0

    def update(self, error: float) -> float:
        self.integral = max(-200, min(200, self.integral + error))
        derivative = error - self.last
        self.last = error
        return self.kp * error + self.ki * self.integral + self.kd * derivative


robot = DriveBase(Motor(Port.A), Motor(Port.C))
eye = LightSensor(Port.S1)
threshold = (BLACK + WHITE) / 2
pid = PID(KP, KI, KD)

while True:
    error = eye.reflection() - threshold
    turn = pid.update(error)
    print(error)
    print(turn)
    robot.drive(SPEED, int(turn))
    wait(10)
