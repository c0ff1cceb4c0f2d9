"""A drive base steers by a proportional and a derivative term."""

from rcx import DriveBase, LightSensor, Motor, Port

eye = LightSensor(Port.S1)
base = DriveBase(Motor(Port.A), Motor(Port.C))
last = 0
for n in range(40):
    error = (eye.raw() + n * 11) % 200 - 100
    turn = max(-80, min(80, error + 2 * (error - last)))
    last = error
    base.drive(50, turn)
    print(turn)
