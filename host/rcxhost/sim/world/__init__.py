"""Floors, bodies and sensors for virtual bricks. Metres, radians and seconds; y points up."""

from rcxhost.sim.world.body import Body
from rcxhost.sim.world.plan import Chassis, Plan
from rcxhost.sim.world.reading import bundled_world, open_world
from rcxhost.sim.world.shapes import Pose
from rcxhost.sim.world.world import Happening, Kind, World

__all__ = ["Body", "Chassis", "Happening", "Kind", "Plan", "Pose", "World", "bundled_world", "open_world"]
