"""The roster, `game.toml`: the robots, and every setting of the game."""

from rcxhost.roster.reading import find_roster, load_roster
from rcxhost.roster.robots import Robot, Role, Roster
from rcxhost.roster.settings import Difficulty, LinkTimings, Mode, Protocol

__all__ = [
    "Difficulty",
    "LinkTimings",
    "Mode",
    "Protocol",
    "Robot",
    "Role",
    "Roster",
    "find_roster",
    "load_roster",
]
