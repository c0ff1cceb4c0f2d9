"""From a file to its tables, and from a key back to its line."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from os.path import isfile
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from rcxc.diagnostics import CompileError, Diagnostic, Source, Span
from rcxc.errors import UserError
from rcxc.files import decode_text, read_bounded, similar_file
from rcxhost.tomlfile.messages import explain
from rcxhost.tomlfile.tables import plain_key

LARGEST_FILE = 100_000
LONGEST_LINE = 1000  # The time to read a dotted key grows with the square of its length.
MOST_ERRORS = 10
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_HEADER_OR_KEY = re.compile(r"\s*(?:(?P<opening>\[+)(?P<header>[^\],]+)\]|(?P<key>[^=#\[]+?)\s*=)")
_PAIR = re.compile(r"\[[^][,]{1,40},[^][,]{1,40}\][, ]*")  # A row of points may be of any length.

Keys = Sequence[str | int]  # A number is a place in a list.
_Model = TypeVar("_Model", bound=BaseModel)


class TomlFile:
    """`what` names the kind of file, such as "roster". `sample` says where to find a right one."""

    def __init__(self, path: Path, what: str, version: int, sample: str) -> None:
        self.path, self._what, self._sample = path, what, sample
        data = read_bounded(path, LARGEST_FILE, f"a {what}", sample)
        if len(data) > LARGEST_FILE:
            raise UserError(f"{path} is too large for a {what}, which holds at most {LARGEST_FILE} bytes")
        text = decode_text(data, str(path), errors="replace")  # A stray byte in a comment does no harm.
        self._source = Source(str(path), text.replace("\N{NO-BREAK SPACE}", " "))
        self.document = self._parse()
        self._check_version(version)

    def validate(self, model: type[_Model], document: dict[str, Any], context: object = None) -> _Model:
        try:
            return model.model_validate(document, context=context)
        except ValidationError as error:
            faults = explain(error, model, self._sample)[:MOST_ERRORS]
            raise CompileError(*(Diagnostic(self._find(f.keys), f.message, f.hint) for f in faults)) from None

    def error(self, keys: Keys, message: str, hint: str = "") -> CompileError:
        return CompileError(Diagnostic(self._find(keys), message, hint))

    def require_file(self, keys: Keys, path: Path) -> Path:
        if not isfile(path):
            name = ".".join(key for key in keys if isinstance(key, str))
            hint = similar_file(path) or f"give its path from the {self._what}'s folder"
            raise self.error(keys, f"'{name}' names {path}, which is not a file", hint)
        return path

    def _parse(self) -> dict[str, Any]:
        source = self._source
        for number, text in enumerate(source.lines, 1):
            if "\N{REPLACEMENT CHARACTER}" in text.partition("#")[0]:
                message = "this line is not UTF-8 text"
                raise CompileError(Diagnostic(Span(source, number), message, "save the file as UTF-8"))
            if len(_PAIR.sub("", text)) > LONGEST_LINE and not text.lstrip().startswith("#"):
                message = f"this line is longer than {LONGEST_LINE} characters"
                hint = f"check that this is a {self._what}"
                raise CompileError(Diagnostic(Span(source, number), message, hint))
        try:
            return tomllib.loads(source.text)
        except (RecursionError, MemoryError):
            raise UserError(f"{source.name} is nested too deeply for a {self._what}") from None
        except ValueError as error:
            place = _TOML_PLACE.search(str(error))
            line, column = (int(place[1]), int(place[2])) if place and place[1] else (len(source.lines), 1)
            span = Span(source, line, column - 1, column)
            reason = _TOML_PLACE.sub("", str(error))
            message = f"this is not valid TOML: {reason[:1].lower()}{reason[1:]}"
            raise CompileError(Diagnostic(span, message, _syntax_hint(span.text))) from None

    def _check_version(self, known: int) -> None:
        """Comes first, since the keys of another version would only give a heap of wrong advice."""
        version = look_up(self.document, "version", known)
        if version != known:
            message = (
                f"this {self._what} has format version {version!r}, and this rcxpy reads version {known}"
            )
            is_newer = isinstance(version, int) and version > known
            hint = "install a newer rcxpy" if is_newer else f"write version = {known}"
            raise self.error(("version",), message, hint)

    def _find(self, keys: Keys) -> Span:
        """The line that spells out most of this path of keys."""
        wanted = tuple(plain_key(key) if isinstance(key, str) else key for key in keys)
        best, best_length = Span(self._source, 1), 0
        table: tuple[str | int, ...] = ()
        entries: Counter[tuple[str | int, ...]] = Counter()  # So far, in each list of [[tables]].
        for number, line in enumerate(self._source.lines, 1):
            if not (found := _HEADER_OR_KEY.match(line[:200])):
                continue
            group = "header" if found["header"] else "key"
            path = () if found["header"] else table
            parts = found[group].split(".")
            for count, part in enumerate(parts, 1):
                path += (plain_key(part.strip(" \t\"'")),)
                entries[path] += found["opening"] == "[[" and count == len(parts)
                path += (entries[path] - 1,) if entries[path] else ()
            table = path if found["header"] else table
            length = min(len(path), len(wanted))
            if path[:length] == wanted[:length] and length > best_length:
                best, best_length = Span(self._source, number, *found.span(group)), length
        return best


def look_up(table: object, name: str, default: object) -> object:
    """A key's value in any letter case, from what should be a table and has not been checked yet."""
    items = table.items() if isinstance(table, dict) else ()
    return next((value for key, value in items if plain_key(key) == name), default)


def _syntax_hint(line: str) -> str:
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return 'use straight quotes, as in mode = "timed"'
    if "\\" in line:
        return "write a path with / in place of \\"
    if re.search(r"=\s*(true|false)\b", line, re.IGNORECASE):
        return "write true and false in lower case"
    return 'a setting looks like seconds = 240 or mode = "timed", and each may stand once'
