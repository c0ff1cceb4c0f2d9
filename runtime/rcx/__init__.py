"""What robot programs import. Times are milliseconds, and power is percent.

A robot program is compiled, not run by Python: try it with `rcxpy run`, and put it on a brick with
`rcxpy flash`.
"""

from rcx._drivebase import DriveBase
from rcx._hub import battery, display, ir, speaker
from rcx._motors import Direction, Motor
from rcx._ports import Port
from rcx._sensors import LightSensor, RotationSensor, TemperatureSensor, TouchSensor
from rcx._tasks import Task, task
from rcx._time import StopWatch, wait, wait_until

__all__ = [
    "Direction",
    "DriveBase",
    "LightSensor",
    "Motor",
    "Port",
    "RotationSensor",
    "StopWatch",
    "Task",
    "TemperatureSensor",
    "TouchSensor",
    "battery",
    "display",
    "ir",
    "speaker",
    "task",
    "wait",
    "wait_until",
]
