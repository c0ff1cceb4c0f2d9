"""Record the light on S1 once a second, smoothed over the last four readings.

On LEGO's firmware all that is printed also goes to the datalog. Fetch it with `rcxpy datalog`.
"""

from rcx import LightSensor, Port, wait

eye = LightSensor(Port.S1)
wait(100)
recent = [eye.reflection()] * 4  # A list has a fixed length.

for second in range(30):
    recent[second % len(recent)] = eye.reflection()
    print(sum(recent) // len(recent))
    wait(1000)
