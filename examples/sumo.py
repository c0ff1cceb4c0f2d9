"""A sumo wrestler: `rcxpy run sumo.py --world sumo --watch`.

It roams the ring until a bumper meets the rival, turns towards it and pushes. The bumpers are on S1 and S3,
and the light sensor on S2 keeps it from crossing the black edge.
"""

from random import randint

from rcx import DriveBase, LightSensor, Motor, Port, TouchSensor, wait

robot = DriveBase(Motor(Port.A), Motor(Port.C))
left, right = TouchSensor(Port.S1), TouchSensor(Port.S3)
eye = LightSensor(Port.S2)

wait(100)
edge = eye.raw() + 30  # A higher raw reading is darker.

while True:
    if eye.raw() > edge:
        robot.drive(-100)
        wait(400)
        robot.drive(0, turn=100)
        wait(randint(600, 1000))
    elif left.pressed() and not right.pressed():
        robot.dc(-10, 100)
    elif right.pressed() and not left.pressed():
        robot.dc(100, -10)
    else:
        robot.drive(100)
