"""Follow the edge of a black line with a PID controller, after calibrating."""
from dataclasses import dataclass

from rcx import DriveBase, LightSensor, Motor, Port, TouchSensor, speaker, wait

CRUISE = 45
DT = 0.02

robot = DriveBase(Motor(Port.A), Motor(Port.C))
eye = LightSensor(Port.S2)
bumper = TouchSensor(Port.S1)


@dataclass
class PID:
    kp: float
    ki: float = 0.0
    kd: float = 0.0
    integral: float = 0.0
    previous: float = 0.0

    def update(self, error: float, dt: float) -> float:
        self.integral = max(-1.0, min(1.0, self.integral + error * dt))
        derivative = (error - self.previous) / dt
        self.previous = error
        return self.kp * error + self.ki * self.integral + self.kd * derivative


def calibrate() -> tuple[int, int]:
    """Swing over the line and return the darkest and brightest readings."""
    samples = []
    for turn, count in [(30, 10), (-30, 20), (30, 10)]:
        robot.drive(0, turn)
        for _ in range(count):
            samples.append(eye.reflection())
            wait(50)
    robot.brake()
    return min(samples), max(samples)


def main():
    black, white = calibrate()
    if white - black < 8:
        raise RuntimeError(f"not enough contrast: {black}..{white}")
    print(f"black={black} white={white}")
    speaker.beep()

    pid = PID(kp=60, ki=5, kd=1.5)
    try:
        while not bumper.pressed():
            error = (eye.reflection() - black) / (white - black) - 0.5
            robot.drive(CRUISE, round(pid.update(error, DT)))
            wait(int(DT * 1000))
    finally:
        robot.stop()


if __name__ == "__main__":
    main()
