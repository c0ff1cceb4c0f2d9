"""Drive until something is in the way, then back off and turn. The bumper is on S1."""

from rcx import Motor, Port, TouchSensor, wait, wait_until

left, right = Motor(Port.A), Motor(Port.C)
bumper = TouchSensor(Port.S1)

while True:
    left.dc(100)
    right.dc(100)
    wait_until(bumper.pressed)  # No brackets: wait_until does the calling, again and again.

    left.dc(-100)
    right.dc(-100)
    wait(500)

    left.dc(100)
    wait(400)
