"""Play a tune from a table. A tuple of constants takes no variables on the brick."""

from rcx import speaker, wait

C, D, E, G = 523, 587, 659, 784  # Hertz.
SHORT, LONG = 200, 400

TUNE = (
    (C, SHORT), (D, SHORT), (E, SHORT), (C, SHORT),
    (E, SHORT), (D, SHORT), (G, LONG), (C, LONG),
)  # fmt: skip

for pitch, length in TUNE:
    speaker.beep(pitch, length)
    wait(30)  # A little gap keeps the notes apart.
