"""Reads a program's source, and recognises the files that people give in its place."""

from pathlib import Path

from rcxc.diagnostics import CompileError, Source, Span, error_at
from rcxc.files import decode_text, read_bounded
from rcxc.syntax.limits import MAX_FILE_BYTES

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
SAVE_AS_TEXT = "give the program's source, saved as plain text in UTF-8"


def load_source(path: Path) -> Source:
    name, data = str(path), read_bounded(path, MAX_FILE_BYTES, "a program")
    if len(data) > MAX_FILE_BYTES:
        message = f"this file is too large: the limit is {MAX_FILE_BYTES:,} bytes"
        raise _unreadable(name, message, "check that it is the right file, or split the program into modules")
    if path.suffix.lower() in OTHER_LANGUAGES:
        description, use = OTHER_LANGUAGES[path.suffix.lower()]
        message = f"this file is {description}, and rcxpy compiles only Python and Kodu"
        raise _unreadable(name, message, use.format(name=name, stem=path.stem))
    for signature, description in OTHER_FORMATS.items():
        if data.startswith(signature):
            raise _unreadable(name, f"this file is {description}, not a program's text")
    try:
        text = decode_text(data, name, coding_line=True)
    except CompileError as error:
        if "\0" in error.diagnostics[0].span.source.text:
            raise _unreadable(name, "this is not a text file") from None
        raise
    if "\0" in text:
        raise _unreadable(name, "this is not a text file: it holds null bytes")
    return Source(name, text)


def _unreadable(name: str, message: str, hint: str = SAVE_AS_TEXT) -> CompileError:
    return error_at(Span(Source(name, ""), 1), message, hint)
