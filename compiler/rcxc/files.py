"""Reading, decoding and writing users' files."""

import codecs
import os
import re
import shutil
import tokenize
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rcxc.diagnostics import Source, Span, did_you_mean, error_at
from rcxc.errors import UserError

LARGEST_OUTPUT = 1 << 24  # Bytes; far more than any file that rcxpy writes.
# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


def read_bounded(path: Path, limit: int, what: str, if_missing: str = "") -> bytes:
    """At most one byte more than the limit, so that the caller can tell a file that is too large."""
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder, not {what}", "name one of the files in it")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        hint = similar_file(path) or if_missing or "check the spelling, and the folder that you are in"
        raise UserError(f"there is no file {path}", hint) from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}", "check its path and permissions") from None
    except ValueError:
        raise UserError(f"{str(path)!a} cannot be a file's name here", "rename the file") from None


def decode_text(data: bytes, name: str, *, coding_line: bool = False, errors: str = "strict") -> str:
    """A file's text, with bare newlines. It is UTF-8, unless a BOM or (in a program) a coding line says else.

    Raises `CompileError`, a `UserError`, which shows the first bad byte in the file `name`.
    """
    # A BOM outranks a coding line: an editor that converts a file leaves the old line in it.
    marked = next((encoding for mark, encoding in BYTE_ORDER_MARKS.items() if data.startswith(mark)), None)
    encoding = marked or (_declared_encoding(data, name) if coding_line else "utf-8")
    try:
        return _normalise(data.decode(encoding, errors))
    except UnicodeDecodeError as error:
        before = _normalise(data[: error.start].decode(encoding, "replace")).split("\n")
        source = Source(name, _normalise(data.decode(encoding, "replace")))
        other_way = ", or name its encoding on the first line, as in '# coding: cp1252'"
        raise error_at(
            Span(source, len(before), len(before[-1])),
            f"the byte 0x{data[error.start]:02x} is not valid {encoding.upper()} text",
            "save the file as UTF-8" + (other_way if coding_line else ""),
        ) from None


def write_atomically(path: Path, data: bytes) -> None:
    """The file is whole at every moment: the old one or the new. Raises `OSError`.

    A link stays a link, and the file keeps its permissions.
    """
    destination = Path(os.path.realpath(path))
    draft = destination.with_name(f".{destination.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # The file is new, or its disk has no permissions.
                shutil.copymode(destination, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(destination)
    finally:
        draft.unlink(missing_ok=True)


def require_replaceable(path: Path, is_ours: Callable[[bytes], bool], hint: str) -> None:
    """Refuse to write over a file unless `is_ours` knows its content."""
    if os.path.isfile(path) and not is_ours(read_bounded(path, LARGEST_OUTPUT, "a file")):
        raise UserError(f"{path} holds someone's own work, so nothing was written", hint)


def _declared_encoding(data: bytes, name: str) -> str:
    head = _normalise(data.decode("ascii", "replace")).split("\n", 2)[:2]
    lines = (line.encode() + b"\n" for line in head)
    with suppress(SyntaxError, LookupError, ValueError):
        encoding, _ = tokenize.detect_encoding(lines.__next__)
        if b"# coding".decode(encoding) == "# coding":  # Not so in UTF-16, or in a codec such as hex.
            return encoding
    for number, line in enumerate(head, start=1):
        if found := re.search(r"coding[:=][ \t]*([-\w.]+)", line):
            span = Span(Source(name, "\n".join(head)), number, *found.span(1))
            message = f"this file cannot be read in the encoding '{found[1]}'"
            raise error_at(span, message, "save it as UTF-8 and remove this line")
    return "utf-8"


def _normalise(text: str) -> str:
    """Drop the BOM and the end mark of DOS, and make every line end a bare newline."""
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def similar_file(path: Path) -> str:
    with suppress(OSError):
        return did_you_mean(path.name, (other.name for other in path.parent.iterdir()))
    return ""
