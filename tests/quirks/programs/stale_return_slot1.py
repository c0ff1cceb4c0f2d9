"""Flash into slot 1, run, and stop it during a tune. Then run stale_return_slot2.py."""

from rcx import Motor, Port, speaker


def tune() -> None:
    for hertz in (440, 494, 523, 587, 659, 587, 523, 494):
        speaker.beep(hertz, 200)


while True:
    tune()
    Motor(Port.A).dc(100)
    tune()
    Motor(Port.A).dc(-100)
    tune()
