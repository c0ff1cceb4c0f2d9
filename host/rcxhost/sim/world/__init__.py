"""Bodies for virtual bricks, and the field that they play on. Metres, radians and seconds; y points up."""

from rcxhost.sim.world.body import Body, Pose
from rcxhost.sim.world.floor import BORDER, FOOD_PATCHES, HEIGHT, KODU_PATCHES, WIDTH, Patch
from rcxhost.sim.world.world import Happening, Kind

__all__ = [
    "BORDER",
    "FOOD_PATCHES",
    "HEIGHT",
    "KODU_PATCHES",
    "WIDTH",
    "Body",
    "Happening",
    "Kind",
    "Patch",
    "Pose",
]
