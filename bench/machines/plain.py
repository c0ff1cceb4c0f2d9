from enum import IntEnum

from rcx import LightSensor, Motor, Port, wait


class Step(IntEnum):
    RISING = 0
    FALLING = 1
    COUNTING = 2


motor, eye = Motor(Port.A), LightSensor(Port.S1)
level = laps = 0
step = Step.RISING
motor.dc(100)
while True:
    match step:
        case Step.RISING:
            level += eye.raw()
            if level > 100:
                motor.dc(-100)
                step = Step.FALLING
        case Step.FALLING:
            level -= eye.raw()
            if level <= 0:
                motor.brake()
                step = Step.COUNTING
        case Step.COUNTING:
            laps += 1
            print(laps + level)
            if laps == 20:
                break
            motor.dc(100)
            step = Step.RISING
    wait(10)
