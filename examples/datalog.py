"""Record the light on S1 once a second, smoothed over the last four readings.

Except on leJOS, all that is printed also goes to the datalog. Fetch it with `rcxpy datalog`.
"""

from collections import deque

from rcx import LightSensor, Port, wait

eye = LightSensor(Port.S1)
wait(100)
recent = deque([eye.reflection()] * 4, maxlen=4)

for _ in range(30):
    recent.append(eye.reflection())
    print(sum(recent) // len(recent))
    wait(1000)
