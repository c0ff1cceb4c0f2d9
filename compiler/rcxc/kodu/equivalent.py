"""The file of equivalent Python. Its last line is a seal, which shows whether anyone has changed it."""

import zlib
from pathlib import Path

from rcxc.errors import UserError

# A file with one of these names would import itself.
IMPORTED_MODULES = ("rcx", "random", "typing", "enum")


def python_file(name: str, python: str) -> dict[str, str]:
    """The file's name and text, for a program called `name`."""
    stem = f"{name}_kodu" if name.lower() in IMPORTED_MODULES else name
    return {f"{stem}.py": python + _seal(python)}


def require_replaceable(path: Path) -> None:
    """Refuse to write over anything but an unchanged file from an earlier build."""
    if not path.exists():
        return
    text = path.read_text(encoding="utf-8", errors="replace")
    python = text[: -len(_seal(""))]
    if text != python + _seal(python):
        raise UserError(
            f"the Kodu program's Python belongs in {path}, but that file holds someone's own work",
            "nothing was written; move or rename that file, or choose another folder with -o",
        )


def _seal(python: str) -> str:
    return f"\n# rcxpy replaces this file only while it is unchanged ({zlib.crc32(python.encode()):08x}).\n"
