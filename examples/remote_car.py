"""Two bricks talking, part two: a car that obeys remote.py."""

from orders import Order
from rcx import DriveBase, Motor, Port, ir, wait_until

car = DriveBase(Motor(Port.A), Motor(Port.C))

while True:
    wait_until(ir.available, timeout=500)
    match ir.receive():
        case Order.FORWARD:
            car.drive(100)
        case Order.LEFT:
            car.drive(0, turn=-100)
        case Order.RIGHT:
            car.drive(0, turn=100)
        case _:  # Told to stop, or out of reach.
            car.brake()
