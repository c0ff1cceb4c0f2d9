"""An exception in a game's code, as a message that names the game and its line."""

import sysconfig
import traceback
from pathlib import Path

from rcxc.errors import UserError

_OURS = Path(__file__).parents[1]
_STANDARD = Path(sysconfig.get_path("stdlib"))


def blame(game: str, doing: str, error: BaseException) -> UserError:
    if isinstance(error, SyntaxError):
        place, what = f" at {error.filename}:{error.lineno}", error.msg
    else:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if _is_a_games(Path(frame.filename))]
        place = f" at {theirs[-1].filename}:{theirs[-1].lineno}" if theirs else ""
        what = error.message if isinstance(error, UserError) else str(error)
    return UserError(
        f"the game '{game}' failed {doing}{place}: {type(error).__name__}: {what}",
        "mend it, or uninstall it with pip; the other games still work",
    )


def _is_a_games(path: Path) -> bool:
    """The line of a library that it called would help less."""
    is_standard = path.is_relative_to(_STANDARD) and "site-packages" not in path.parts
    return not (path.is_relative_to(_OURS) or is_standard or path.name[0] == "<" or "pydantic" in path.parts)
