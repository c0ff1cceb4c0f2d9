"""Two bricks talking, part one: a remote control with buttons on S1 and S3. See remote_car.py."""

from orders import Order
from rcx import Port, TouchSensor, ir, wait

left, right = TouchSensor(Port.S1), TouchSensor(Port.S3)
ir.long_range()

while True:
    # Infrared loses messages, so say the whole state again and again, not only when it changes.
    if left.pressed() and right.pressed():
        ir.send(Order.FORWARD)
    elif left.pressed():
        ir.send(Order.LEFT)
    elif right.pressed():
        ir.send(Order.RIGHT)
    else:
        ir.send(Order.STOP)
    wait(50)
