"""The game on the simulator: virtual bricks in an arena, an autopilot, meters and faults."""

from rcxhost.games.hammer.sim.headless import Referee
from rcxhost.games.hammer.sim.rig import SimulatedRig

__all__ = ["Referee", "SimulatedRig"]
