"""Find the way through a maze: `rcxpy run maze.py --world maze --watch`.

It keeps to the wall on its right, with a bumper on S1, until the light sensor on S2 sees the black goal.
"""

from rcx import DriveBase, LightSensor, Motor, Port, TouchSensor, speaker, wait, wait_until

robot = DriveBase(Motor(Port.A), Motor(Port.C))
bumper, eye = TouchSensor(Port.S1), LightSensor(Port.S2)

wait(100)
dark = eye.reflection() - 6

while eye.reflection() > dark:
    robot.dc(100, 20)  # A curve to the right finds the wall again, also round its end.
    wait_until(lambda: bumper.pressed() or eye.reflection() <= dark)
    if bumper.pressed():
        robot.drive(-100)
        wait(100)
        robot.drive(0, turn=-100)
        wait(300)

robot.brake()
speaker.play(3)
