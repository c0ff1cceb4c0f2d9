"""The roster, `game.toml`: the robots, and every setting of the game."""

from rcxhost.roster.reading import find_roster, read_roster
from rcxhost.roster.robots import GUEST, Robot, Roster

__all__ = ["GUEST", "Robot", "Roster", "find_roster", "read_roster"]
