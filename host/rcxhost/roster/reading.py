"""From a file as someone saved it to a `Roster`, or to errors that point at its lines."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rcxc.diagnostics import CompileError, Diagnostic, Source, Span
from rcxc.errors import UserError
from rcxc.files import decode_text, read_bounded
from rcxhost.roster.messages import explain
from rcxhost.roster.robots import VERSION, Roster, RosterTable
from rcxhost.roster.settings import plain_key
from rcxhost.stock import ROSTER_NAME, stock_folder

LARGEST_FILE = 100_000
LONGEST_LINE = 1000  # The time to read a dotted key grows with the square of its length.
MOST_ERRORS = 10
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_HEADER_OR_KEY = re.compile(r"\s*(?:\[+(?P<header>[^\]]+)\]|(?P<key>[^=#\[]+?)\s*=)")


def find_roster(path: Path | None, name: str = ROSTER_NAME) -> Path:
    """The roster that was named, or else the one in this folder, or else the stock one."""
    if path is not None:
        return path / name if path.is_dir() else path
    return Path(name) if Path(name).exists() else stock_folder() / name


def load_roster(path: Path | str) -> Roster:
    path = Path(path)
    source = Source(str(path), _read(path))
    document = _parse(source)
    _check_version(source, document)
    try:
        roster = Roster.from_table(path, RosterTable.model_validate(document))
    except ValidationError as error:
        faults = explain(error, RosterTable)[:MOST_ERRORS]
        raise CompileError(*(Diagnostic(_find(source, f.keys), f.message, f.hint) for f in faults)) from None
    for robot in roster.robots:
        if not _is_file(robot.program):
            span = _find(source, ("robots", robot.name, "program"))
            message = f"'robots.{robot.name}.program' names {robot.program}, which is not a file"
            raise CompileError(Diagnostic(span, message, "give its path from the roster's folder"))
    return roster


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
    version = next((value for key, value in document.items() if key.lower() == "version"), VERSION)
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
