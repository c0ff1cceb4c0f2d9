"""Drive to a lamp: `rcxpy run light_seeker.py --world lamp --watch`.

The light sensors on S1 and S3 look ahead, one a little to the left and one to the right.
"""

from rcx import DriveBase, LightSensor, Motor, Port, speaker, wait

robot = DriveBase(Motor(Port.A), Motor(Port.C))
left, right = LightSensor(Port.S1), LightSensor(Port.S3)
LAMP_IN_SIGHT, AT_THE_LAMP = 41, 65  # Percent.

wait(100)
while (brightest := max(left.reflection(), right.reflection())) < AT_THE_LAMP:
    if brightest < LAMP_IN_SIGHT:
        robot.drive(0, turn=30)
    else:
        robot.drive(70, turn=(right.reflection() - left.reflection()) * 10)

robot.brake()
speaker.play(3)
