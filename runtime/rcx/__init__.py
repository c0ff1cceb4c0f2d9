"""What robot programs import. Times are milliseconds, and power is percent.

A robot program is compiled, not run by Python: try it with `rcxpy run`, and put it on a brick with
`rcxpy flash`.
"""

from rcx._buttons import Button, buttons, remote
from rcx._drivebase import DriveBase
from rcx._hub import RCXBrick, battery, display, ir, speaker
from rcx._motors import Direction, Motor, Stop
from rcx._ports import Port
from rcx._sensors import LightSensor, RotationSensor, TemperatureSensor, TouchSensor
from rcx._tasks import Task, task
from rcx._time import StopWatch, wait, wait_until

__all__ = [
    "Button",
    "Direction",
    "DriveBase",
    "LightSensor",
    "Motor",
    "Port",
    "RCXBrick",
    "RotationSensor",
    "Stop",
    "StopWatch",
    "Task",
    "TemperatureSensor",
    "TouchSensor",
    "battery",
    "buttons",
    "display",
    "ir",
    "remote",
    "speaker",
    "task",
    "wait",
    "wait_until",
]
