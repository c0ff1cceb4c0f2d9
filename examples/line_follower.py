"""Follow the left edge of a black line. The light sensor is on S1; start with it on the white floor."""

from rcx import DriveBase, LightSensor, Motor, Port, wait

robot = DriveBase(Motor(Port.A), Motor(Port.C))
eye = LightSensor(Port.S1)

# Measuring the floor first makes it work in any room.
wait(100)
edge = eye.reflection() - 6

while True:
    # On white this is positive, which steers right, towards the line. On black it steers away.
    error = eye.reflection() - edge
    robot.drive(50, turn=error * 8)
