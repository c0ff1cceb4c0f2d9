"""The other robot in the sumo ring. It ambles about, and turns back from the black edge."""

from rcx import DriveBase, LightSensor, Motor, Port, wait, wait_until

robot = DriveBase(Motor(Port.A), Motor(Port.C))
left, right = LightSensor(Port.S1), LightSensor(Port.S3)

wait(100)
edge = left.raw() + 30

while True:
    robot.drive(20)
    wait_until(lambda: left.raw() > edge or right.raw() > edge)
    robot.drive(-20)
    wait(600)
    robot.drive(0, turn=40)
    wait(1100)
