"""Flash into slot 2 as `direct`. With S1 pressed it should end, and runs into slot 1's motor loop."""

from rcx import Port, TouchSensor, speaker

if TouchSensor(Port.S1).pressed():
    speaker.play(1)
else:
    speaker.beep(900)
