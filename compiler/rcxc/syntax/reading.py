"""Decodes a program as editors really save it. Nothing here depends on the locale."""

import codecs
import re
from contextlib import suppress
from pathlib import Path

from rcxc.diagnostics import CompileError, Source, Span, error_at
from rcxc.files import read_bounded
from rcxc.syntax.limits import MAX_FILE_BYTES

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
OTHER_FORMATS = {
    b"RCXI": "an image that is already built",
    b"PK\x03\x04": "a ZIP archive or a word processor's document",
    b"{\\rtf": "a rich text document",
    b"%PDF": "a PDF document",
}
_NQC = "compile it with 'nqc -TRCX2 {name}', and give the .rcx image to 'rcxpy run' or 'rcxpy flash'"
_JAVA = (
    "build it with leJOS's own tools ('lejosjc {stem}.java', then 'lejoslink -o {stem}.bin {stem}'), "
    "and give the .bin image to 'rcxpy run' or 'rcxpy flash'"
)
_FIRMWARE = "put it on a brick with 'rcxpy firmware {name}'"
# By suffix: what the file is, and the way to use it.
OTHER_LANGUAGES = {
    ".nqc": ("NQC source", _NQC),
    ".nqh": ("an NQC header", "compile the .nqc program that includes it with 'nqc -TRCX2'"),
    ".java": ("Java source", _JAVA),
    ".class": ("a Java class", _JAVA),
    ".lst": ("a listing of bytecode", "name the program that it came from, or the .rcx image beside it"),
    ".lgo": ("firmware", _FIRMWARE),
    ".srec": ("firmware", _FIRMWARE),
}
CODING_LINE = re.compile(rb"[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")
CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
DOS_END_OF_FILE = "\x1a"
SAVE_AS_TEXT = "give the program's source, saved as plain text in UTF-8"


def load_source(path: Path, fallback_encoding: str | None = None) -> Source:
    """Read a file. One that is not UTF-8 must name its encoding, unless there is a fallback."""
    name, data = str(path), _read(path)
    if path.suffix.lower() in OTHER_LANGUAGES:
        description, use = OTHER_LANGUAGES[path.suffix.lower()]
        message = f"this file is {description}, and rcxpy compiles only Python and Kodu"
        raise _unreadable(name, message, use.format(name=name, stem=path.stem))
    for signature, description in OTHER_FORMATS.items():
        if data.startswith(signature):
            raise _unreadable(name, f"this file is {description}, not a program's text")
    text = _decode(name, data, fallback_encoding)
    if "\0" in text:
        raise _unreadable(name, "this is not a text file: it holds null bytes")
    return Source(name, _with_bare_newlines(text).lstrip("\ufeff").rstrip(DOS_END_OF_FILE))


def _read(path: Path) -> bytes:
    data = read_bounded(path, MAX_FILE_BYTES, "a program")
    if len(data) > MAX_FILE_BYTES:
        raise _unreadable(
            str(path),
            f"this file is too large: the limit is {MAX_FILE_BYTES:,} bytes",
            "check that it is the right file, or split the program into modules",
        )
    return data


def _decode(name: str, data: bytes, fallback_encoding: str | None) -> str:
    mark = next((mark for mark in BYTE_ORDER_MARKS if data.startswith(mark)), b"")
    data = data.removeprefix(mark)
    # A mark outranks a coding line: an editor that converts a file leaves the old line in it.
    known = BYTE_ORDER_MARKS.get(mark) or _unmarked_utf_16(data) or _declared_encoding(name, data)
    encoding = known or "utf-8"
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        is_wide = encoding.startswith(("utf-16", "utf-32"))
        if not isinstance(error, UnicodeDecodeError) or (not is_wide and CONTROL_BYTES.search(data)):
            raise _unreadable(name, "this is not a text file") from None
        if fallback_encoding and not known:
            return data.decode(fallback_encoding, "replace")
        before = _with_bare_newlines(data[: error.start].decode(encoding, "replace")).split("\n")
        source = Source(name, _with_bare_newlines(data.decode(encoding, "replace")))
        raise error_at(
            Span(source, len(before), len(before[-1])),
            f"the byte 0x{data[error.start]:02x} is not valid {encoding.upper()} text",
            "save the file as UTF-8, or name its encoding on the first line, as in '# coding: cp1252'",
        ) from None


def _unmarked_utf_16(data: bytes) -> str | None:
    """A program is mostly ASCII, so in UTF-16 most bytes on one side are zero, and few on the other."""
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if len(data) % 2 or abs(even - odd) <= len(data) // 4:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _declared_encoding(name: str, data: bytes) -> str | None:
    lines = data.splitlines()[:2]
    for number, line in enumerate(lines, start=1):
        if found := CODING_LINE.match(line):
            # Emacs adds the kind of line end.
            encoding = re.sub("-(unix|dos|mac)$", "", found[1].decode("ascii"))
            with suppress(LookupError, ValueError):
                if b"# coding".decode(encoding) == "# coding":
                    return encoding
            source = Source(name, b"\n".join(lines).decode("latin-1"))
            raise error_at(
                Span(source, number, *found.span(1)),
                f"this file cannot be read in the encoding '{encoding}'",
                "save it as UTF-8 and remove this line",
            )
        if line.strip() and not line.lstrip().startswith(b"#"):
            break
    return None


def _with_bare_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _unreadable(name: str, message: str, hint: str = SAVE_AS_TEXT) -> CompileError:
    return error_at(Span(Source(name, ""), 1), message, hint)
