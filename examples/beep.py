"""The smallest robot: it counts down, and beeps.

Try it with `rcxpy run beep.py`.
"""

from rcx import speaker, wait

for count in range(3, 0, -1):
    print(count)  # This shows on the brick's display.
    speaker.beep(440, 100)
    wait(900)  # Times are in milliseconds.

speaker.beep(880, 500)
