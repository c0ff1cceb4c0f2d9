"""What a game may tell the simulator, beyond its world file."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rcxhost.games.kit.rules import Rules
    from rcxhost.roster import Robot
    from rcxhost.sim.world import Body, Chassis, World


class Simulation:
    """One object serves all the matches of a session."""

    def __init__(self, world: "World", settings: Any) -> None:
        self.world = world  # Its `robots` has each `Body` by name, with its `pose`.
        self.settings = settings

    def chassis(self, robot: "Robot", usual: "Chassis") -> "Chassis":
        """A robot's body. `usual` follows from the world file and the program's devices."""
        return usual

    def begin(self, rules: "Rules") -> None:
        """Play begins."""

    def aim(self, body: "Body") -> tuple[float, float] | None:
        """Where the autopilot of a headless match should drive just now. With None it roams."""
        return None

    def report(self, so_far: Mapping[str, Any]) -> Mapping[str, Any]:
        """What only the simulator can know, for the report of a headless match."""
        return {}
