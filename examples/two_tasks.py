"""Do two things at once: a lamp on B blinks while the robot drives."""

from rcx import Motor, Port, task, wait

wheel, lamp = Motor(Port.A), Motor(Port.B)


@task
def blink() -> None:
    while True:
        lamp.dc(100)
        wait(250)  # A wait pauses only its own task.
        lamp.stop()
        wait(250)


blink.start()
wheel.dc(100)
wait(3000)
blink.stop()  # A program ends when all its tasks have.
