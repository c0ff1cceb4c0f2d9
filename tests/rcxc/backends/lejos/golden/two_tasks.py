from rcx import Port, TouchSensor, speaker, task, wait, wait_until

bumper = TouchSensor(Port.S1)
notes = 0


def trill(pitch: int, count: int) -> None:
    global notes
    for _ in range(count):
        speaker.beep(pitch, 40)
        speaker.beep(pitch + 100, 40)
        notes += 2


@task
def hum() -> None:
    while True:
        trill(440, 2)
        wait(1000)


hum.start()
if not wait_until(bumper.pressed, timeout=500):
    hum.stop()
    trill(880, 3)
print(notes)
