"""A turtle with a pen: draws a snowflake, then returns to where it began."""
import math

from rcx import Direction, DriveBase, Motor, Port, RotationSensor, wait, wait_until

WHEEL_MM = 49.6
TRACK_MM = 112.0
GEAR_RATIO = 5


class Turtle:
    def __init__(self):
        self.base = DriveBase(Motor(Port.A), Motor(Port.C, Direction.COUNTERCLOCKWISE))
        self.pen = Motor(Port.B)
        self.encoder = RotationSensor(Port.S1)
        self.x = self.y = self.heading = 0.0

    def __enter__(self):
        self._move_pen(40)
        return self

    def __exit__(self, *exc):
        self.base.stop()
        self._move_pen(-40)

    def _move_pen(self, power):
        self.pen.dc(power)
        wait(250)
        self.pen.brake()

    def _roll(self, mm, left, right):
        target = abs(mm) / (math.pi * WHEEL_MM) * 360 * GEAR_RATIO
        self.encoder.reset_angle()
        self.base.dc(left, right)
        wait_until(lambda: abs(self.encoder.angle()) >= target)
        self.base.brake()

    def forward(self, mm):
        self._roll(mm, 50, 50)
        self.x += mm * math.cos(math.radians(self.heading))
        self.y += mm * math.sin(math.radians(self.heading))

    def left(self, degrees):
        degrees = (degrees + 180) % 360 - 180
        power = 40 if degrees > 0 else -40
        self._roll(math.radians(degrees) * TRACK_MM / 2, -power, power)
        self.heading = (self.heading + degrees) % 360

    def home(self):
        self.left(math.degrees(math.atan2(-self.y, -self.x)) - self.heading)
        self.forward(math.hypot(self.x, self.y))


def snowflake_side(turtle, length, depth):
    if depth == 0:
        turtle.forward(length)
        return
    for angle in (60, -120, 60, 0):
        snowflake_side(turtle, length / 3, depth - 1)
        if angle:
            turtle.left(angle)


with Turtle() as turtle:
    for _ in range(3):
        snowflake_side(turtle, 270, depth=2)
        turtle.left(-120)
turtle.home()
