"""Drive in a square. The wheels are on A and C."""

from typing import Final

from rcx import DriveBase, Motor, Port, wait

# Every robot turns at its own speed. Try another time with -D QUARTER_TURN=700.
QUARTER_TURN: Final = 600

robot = DriveBase(Motor(Port.A), Motor(Port.C))

for _ in range(4):
    robot.drive(75)  # Power is in percent.
    wait(1500)
    robot.drive(0, turn=75)
    wait(QUARTER_TURN)

# When a program ends, the motors brake.
