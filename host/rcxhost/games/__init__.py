"""The public API for games. A game is an entry point in the group `rcxpy.games`, which names a `Game`.

Most games subclass `Rules` and call `game_of`. One that needs more makes a `Game` itself, from a `Roster`.
"""

from rcxhost.games.interface import Game, Setup
from rcxhost.games.kit.definition import game_of
from rcxhost.games.kit.rules import Player, Rules
from rcxhost.games.kit.simulation import Simulation
from rcxhost.roster import Robot, Roster
from rcxhost.roster.settings import GameTable
from rcxhost.tomlfile.tables import Table

__all__ = [
    "Game",
    "GameTable",
    "Player",
    "Robot",
    "Roster",
    "Rules",
    "Setup",
    "Simulation",
    "Table",
    "game_of",
]
