"""How quick are you? Press the button on S1 when you hear the beep."""

import random

from rcx import Port, StopWatch, TouchSensor, speaker, wait, wait_until

button = TouchSensor(Port.S1)

wait(random.randint(1000, 3000))
speaker.beep(1000, 100, wait=False)
watch = StopWatch()

if wait_until(button.pressed, timeout=5000):
    print(f"{watch.time()} ms")  # The display shows the number.
else:
    speaker.beep(150, 600)  # Too slow!
