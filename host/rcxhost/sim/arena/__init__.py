"""Bodies for virtual bricks, and the field that they play on. Metres, radians and seconds; y points up."""

from rcxhost.sim.arena.body import Body, Pose
from rcxhost.sim.arena.field import Arena
from rcxhost.sim.arena.floor import BORDER, FOOD_PATCHES, HEIGHT, KODU_PATCHES, WIDTH, Patch
from rcxhost.sim.arena.robots import Bug, Hammer, Target
from rcxhost.sim.arena.world import Happening, Kind

__all__ = [
    "BORDER",
    "FOOD_PATCHES",
    "HEIGHT",
    "KODU_PATCHES",
    "WIDTH",
    "Arena",
    "Body",
    "Bug",
    "Hammer",
    "Happening",
    "Kind",
    "Patch",
    "Pose",
    "Target",
]
