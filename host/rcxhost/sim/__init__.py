"""Virtual bricks and towers, which run real images on simulated time."""

from rcxhost.platforms import Firmware
from rcxhost.sim.air import Air, Transmission
from rcxhost.sim.brick.brick import Brick
from rcxhost.sim.brick.happenings import MotorState
from rcxhost.sim.timeline import Appointment, Timeline
from rcxhost.sim.tower import Echo, VirtualTower

__all__ = [
    "Air",
    "Appointment",
    "Brick",
    "Echo",
    "Firmware",
    "MotorState",
    "Timeline",
    "Transmission",
    "VirtualTower",
]
