from rcx import DriveBase, LightSensor, Motor, Port, StopWatch, speaker, task, wait

wheels = DriveBase(Motor(Port.A), Motor(Port.C))
eye = LightSensor(Port.S1)
laps = 0


def drive_for_a_second(power: int) -> None:
    watch = StopWatch()
    while watch.time() < 1000 and eye.raw() < 800:
        wheels.dc(power, power)


@task
def hum() -> None:
    while True:
        speaker.beep(440 + 100 * laps, 50)
        wait(1000)


hum.start()
while laps < 3:
    drive_for_a_second(eye.raw() // 10)
    drive_for_a_second(-50)
    laps += 1
hum.stop()
print(laps)
