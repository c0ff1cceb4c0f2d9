"""The game on the simulator: virtual bricks in an arena, an autopilot, meters and faults."""

from rcxhost.sim.match.headless import Referee
from rcxhost.sim.match.rig import SimulatedRig

__all__ = ["Referee", "SimulatedRig"]
