"""The games that rcxpy knows."""

from pathlib import Path
from pkgutil import resolve_name

from rcxhost.games.interface import Game
from rcxhost.roster import Roster, read_roster

# The first is played if no mode is named.
_BUNDLED = (
    "rcxhost.games.hammer.command:GAME",
    "rcxhost.games.xiangqi.command:GAME",
)


def all_games() -> list[Game]:
    return [resolve_name(reference) for reference in _BUNDLED]


def games_by_mode() -> dict[str, Game]:
    return {str(mode): game for game in all_games() for mode in game.roster.modes}


def load_roster(path: Path, mode: str | None = None) -> Roster:
    """Gives the subclass of the game that offers `mode`, which by default is the file's."""
    return read_roster(path, [game.roster for game in all_games()], mode)
