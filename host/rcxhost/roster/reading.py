"""From a file as someone saved it to a `Roster`, or to errors that point at its lines."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import create_model

from rcxc.errors import UserError
from rcxhost.roster.robots import VERSION, Roster, RosterTable
from rcxhost.stock import ROSTER_NAME, stock_folder
from rcxhost.tomlfile.reading import TomlFile, look_up
from rcxhost.tomlfile.tables import SettingError, plain_key, require_choice


def find_roster(path: Path | None, stock: Path | None = None) -> Path:
    """The roster that was named, or else the one in this folder with the stock one's name, or else that."""
    stock = stock or stock_folder() / ROSTER_NAME
    if path is not None:
        return path / stock.name if path.is_dir() else path
    return Path(stock.name) if Path(stock.name).exists() else stock


def read_roster(
    path: Path,
    kinds: Sequence[type[Roster]],
    mode: str | None = None,
    broken: Mapping[str, UserError] | None = None,
) -> Roster:
    """As the kind that offers `mode` sees it. By default that is the file's, or else the very first.

    `broken` says why the modes with those names cannot be played.
    """
    file = TomlFile(path, "roster", VERSION, "`rcxpy new DIR` makes a roster")
    kind_of = {mode: kind for kind in kinds for mode in kind.modes}
    game = look_up(file.document, "game", {})
    if broken and (failure := broken.get(str(look_up(game, "mode", "")).strip().lower())):
        raise failure
    try:
        written = require_choice(look_up(game, "mode", kinds[0].modes[0]), kind_of)
    except SettingError as error:
        raise file.error(("game", "mode"), f"'game.mode' {error}", error.hint) from None
    mode = mode or written
    kind = kind_of[mode]
    sections: dict[str, Any] = {name: (table, table()) for name, table in kind.sections().items()}
    model = create_model("File", __base__=RosterTable, **sections)
    roles = {role: highest for other in (*kinds, kind) for role, highest in other.roles.items()}
    roster = kind.from_table(path, file.validate(model, _part_for(kind, mode, file.document, kinds), roles))
    for robot in roster.robots:
        file.require_file(("robots", robot.name, "program"), robot.program)
    return roster


def _part_for(
    kind: type[Roster], mode: str, document: dict[str, Any], kinds: Sequence[type[Roster]]
) -> dict[str, Any]:
    """One file may serve several games, so what only the others know is left out, and is no mistake."""
    own = kind.sections()
    others_sections = {name for other in kinds for name in other.sections()} - own.keys()
    others_keys = {key for other in kinds for key in other.sections()["game"].model_fields}
    dropped = others_keys - own["game"].model_fields.keys()
    part = {name: value for name, value in document.items() if plain_key(name) not in others_sections}
    name = next((name for name in part if plain_key(name) == "game"), "game")
    if isinstance(game := part.get(name, {}), dict):
        keys = [key for key in game if plain_key(key) == "mode"] or ["mode"]
        kept = {key: value for key, value in game.items() if plain_key(key) not in dropped}
        part[name] = kept | dict.fromkeys(keys, mode)
    return part
