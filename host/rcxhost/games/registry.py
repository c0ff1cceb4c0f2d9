"""The games that rcxpy knows: its own, and those that other packages offer."""

from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from rcxc.errors import UserError
from rcxhost.games.blame import blame
from rcxhost.games.interface import Game
from rcxhost.roster import Roster, read_roster

GROUP = "rcxpy.games"
# The first is played if no mode is named.
_BUNDLED = (
    "rcxhost.games.hammer.command:GAME",
    "rcxhost.games.xiangqi.command:GAME",
    "rcxhost.games.stockcar.command:GAME",
)


class Installed(NamedTuple):
    games: list[Game]
    plug_ins: dict[Game, str]  # The entry point's name, for those that are not bundled.
    failures: dict[str, UserError]  # By that name.


@cache
def installed() -> Installed:
    found = Installed([resolve_name(reference) for reference in _BUNDLED], {}, {})
    for point in sorted(entry_points(group=GROUP), key=lambda point: point.name):
        try:
            game = point.load()
            _check(game, found.games)
        except (Exception, SystemExit) as error:
            found.failures[point.name] = blame(point.name, "to load", error)
        else:
            found.games.append(game)
            found.plug_ins[game] = point.name
    return found


def all_games() -> list[Game]:
    return installed().games


def games_by_mode() -> dict[str, Game]:
    return {str(mode): game for game in all_games() for mode in game.roster.modes}


def load_roster(path: Path, mode: str | None = None) -> Roster:
    """Gives the subclass of the game that offers `mode`, which by default is the file's."""
    return read_roster(path, [game.roster for game in all_games()], mode, installed().failures)


def _check(game: object, others: list[Game]) -> None:
    if not isinstance(game, Game):
        raise TypeError(f"its entry point must name a rcxhost.games.Game, and not a {type(game).__name__}")
    game.roster.sections()
    if not (game.roster.modes and game.roster.roles):
        raise ValueError("its roster needs modes and roles")
    if taken := [mode for other in others for mode in other.roster.modes if mode in game.roster.modes]:
        raise ValueError(f"another game has the mode '{taken[0]}' already")
    flags = {flag for other in others for o in other.options if o not in game.options for flag in o.opts}
    if taken := [flag for option in game.options for flag in option.opts if flag in flags]:
        raise ValueError(f"another game has the option {taken[0]} already")
