"""A robot program that does what the PC asks, for the commands that try a brick on any firmware."""

from rcx import LightSensor, Motor, Port, battery, display, ir, speaker, wait_until
from rcx._errands import SHOWN, TIME, Errand

sensors = LightSensor(Port.S1), LightSensor(Port.S2), LightSensor(Port.S3)
motors = Motor(Port.A), Motor(Port.B), Motor(Port.C)

while True:
    wait_until(ir.available)
    errand, answer = ir.receive(), 0
    for place in range(3):
        if errand == Errand.READ_1 + place:
            answer = sensors[place].raw()
    if errand == Errand.BATTERY:
        answer = battery.voltage()
    ir.send_packet(errand, answer >> 8, answer & 255)
    for place in range(3):
        if errand == Errand.RUN_A + place:
            motors[place].run_time(100, TIME)
    if errand == Errand.BEEP:
        speaker.beep(880, TIME)
    elif errand == Errand.SHOW:
        display.number(SHOWN)
    elif errand == Errand.END:
        break
