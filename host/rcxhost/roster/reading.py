"""From a file as someone saved it to a `Roster`, or to errors that point at its lines."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError, create_model

from rcxc.diagnostics import CompileError, Diagnostic, Source, Span
from rcxc.errors import UserError
from rcxc.files import decode_text, read_bounded
from rcxhost.roster.messages import explain
from rcxhost.roster.robots import VERSION, Roster, RosterTable
from rcxhost.roster.settings import SettingError, plain_key, require_choice
from rcxhost.stock import ROSTER_NAME, stock_folder

LARGEST_FILE = 100_000
LONGEST_LINE = 1000  # The time to read a dotted key grows with the square of its length.
MOST_ERRORS = 10
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_HEADER_OR_KEY = re.compile(r"\s*(?:\[+(?P<header>[^\]]+)\]|(?P<key>[^=#\[]+?)\s*=)")


def find_roster(path: Path | None, stock: Path | None = None) -> Path:
    """The roster that was named, or else the one in this folder with the stock one's name, or else that."""
    stock = stock or stock_folder() / ROSTER_NAME
    if path is not None:
        return path / stock.name if path.is_dir() else path
    return Path(stock.name) if Path(stock.name).exists() else stock


def read_roster(path: Path, kinds: Sequence[type[Roster]], mode: str | None = None) -> Roster:
    """As the kind that offers `mode` sees it. By default that is the file's, or else the very first."""
    source = Source(str(path), _read(path))
    document = _parse(source)
    _check_version(source, document)
    kind_of = {mode: kind for kind in kinds for mode in kind.modes}
    try:
        written = require_choice(_get(_get(document, "game", {}), "mode", kinds[0].modes[0]), kind_of)
    except SettingError as error:
        span = _find(source, ("game", "mode"))
        raise CompileError(Diagnostic(span, f"'game.mode' {error}", error.hint)) from None
    mode = mode or written
    kind = kind_of[mode]
    sections: dict[str, Any] = {name: (table, table()) for name, table in kind.sections().items()}
    model = create_model("File", __base__=RosterTable, **sections)
    roles = {role: highest for other in (*kinds, kind) for role, highest in other.roles.items()}
    try:
        table = model.model_validate(_part_for(kind, mode, document, kinds), context=roles)
    except ValidationError as error:
        faults = explain(error, model)[:MOST_ERRORS]
        raise CompileError(*(Diagnostic(_find(source, f.keys), f.message, f.hint) for f in faults)) from None
    roster = kind.from_table(path, table)
    for robot in roster.robots:
        if not _is_file(robot.program):
            span = _find(source, ("robots", robot.name, "program"))
            message = f"'robots.{robot.name}.program' names {robot.program}, which is not a file"
            raise CompileError(Diagnostic(span, message, "give its path from the roster's folder"))
    return roster


def _get(table: object, name: str, default: object) -> object:
    items = table.items() if isinstance(table, dict) else ()
    return next((value for key, value in items if plain_key(key) == name), default)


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


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False


def _read(path: Path) -> str:
    data = read_bounded(path, LARGEST_FILE, "a roster", "`rcxpy new DIR` makes a roster")
    if len(data) > LARGEST_FILE:
        raise UserError(f"{path} is too large for a roster, which holds at most {LARGEST_FILE} bytes")
    text = decode_text(data, str(path), errors="replace")  # A stray byte in a comment does no harm.
    return text.replace("\N{NO-BREAK SPACE}", " ")


def _parse(source: Source) -> dict[str, Any]:
    for number, text in enumerate(source.lines, 1):
        if "\N{REPLACEMENT CHARACTER}" in text.partition("#")[0]:
            message = "this line is not UTF-8 text"
            raise CompileError(Diagnostic(Span(source, number), message, "save the file as UTF-8"))
        if len(text) > LONGEST_LINE and not text.lstrip().startswith("#"):
            message = f"this line is longer than {LONGEST_LINE} characters"
            raise CompileError(Diagnostic(Span(source, number), message, "check that this is a roster"))
    try:
        return tomllib.loads(source.text)
    except (RecursionError, MemoryError):
        raise UserError(f"{source.name} is nested too deeply for a roster") from None
    except ValueError as error:
        place = _TOML_PLACE.search(str(error))
        line, column = (int(place[1]), int(place[2]) - 1) if place and place[1] else (len(source.lines), 0)
        span = Span(source, line, column, column + 1)
        reason = _TOML_PLACE.sub("", str(error))
        message = f"this is not valid TOML: {reason[:1].lower()}{reason[1:]}"
        raise CompileError(Diagnostic(span, message, _syntax_hint(span.text))) from None


def _syntax_hint(line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'use straight quotes, as in mode = "timed"'
    if "\\" in line:
        return "write a path with / in place of \\"
    if re.search(r"=\s*(true|false)\b", line, re.IGNORECASE):
        return "write true and false in lower case"
    return 'a setting looks like seconds = 240 or mode = "timed", and each may stand once'


def _check_version(source: Source, document: dict[str, Any]) -> None:
    """Comes first, since the keys of another version would only give a heap of wrong advice."""
    version = _get(document, "version", VERSION)
    if version != VERSION:
        message = f"this roster has format version {version!r}, and this rcxpy reads version {VERSION}"
        is_newer = isinstance(version, int) and version > VERSION
        hint = "install a newer rcxpy" if is_newer else f"write version = {VERSION}"
        raise CompileError(Diagnostic(_find(source, ("version",)), message, hint))


def _find(source: Source, keys: Sequence[str]) -> Span:
    """The line that spells out most of this path of keys."""
    wanted = [plain_key(key) for key in keys]
    best, best_length = Span(source, 1), 0
    table: list[str] = []
    for number, line in enumerate(source.lines, 1):
        if not (found := _HEADER_OR_KEY.match(line[:200])):
            continue
        group = "header" if found["header"] else "key"
        parts = [plain_key(part.strip(" \t\"'")) for part in found[group].split(".")]
        if group == "header":
            table = parts
        path = parts if group == "header" else table + parts
        length = min(len(path), len(wanted))
        if path[:length] == wanted[:length] and length > best_length:
            best, best_length = Span(source, number, *found.span(group)), length
    return best
