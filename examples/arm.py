"""A class of your own: an arm on B that goes to an angle, measured by a rotation sensor on S1."""

from rcx import Motor, Port, RotationSensor, wait, wait_until


class Arm:
    def __init__(self, motor: Motor, sensor: RotationSensor) -> None:
        self.motor = motor
        self.sensor = sensor

    def go_to(self, angle: int) -> bool:
        way = 1 if angle > self.sensor.angle() else -1
        self.motor.dc(50 * way)
        # The timeout saves the motor if the arm is stuck.
        arrived = wait_until(lambda: (angle - self.sensor.angle()) * way <= 0, timeout=2000)
        self.motor.brake()
        return arrived


arm = Arm(Motor(Port.B), RotationSensor(Port.S1))
for angle in (90, 0):
    print(arm.go_to(angle))
    wait(500)
