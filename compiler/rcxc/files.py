"""Files that a user named: reading one whatever its size, and not writing over the wrong one."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rcxc.diagnostics import did_you_mean
from rcxc.errors import UserError

LARGEST_OUTPUT = 1 << 24  # Bytes; far more than any file that rcxpy writes.


def read_bounded(path: Path, limit: int, what: str, if_missing: str = "") -> bytes:
    """At most one byte more than the limit, so that the caller can tell a file that is too large."""
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder, not {what}", "name one of the files in it")
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        hint = _similar_file(path) or if_missing or "check the spelling, and the folder that you are in"
        raise UserError(f"there is no file {path}", hint) from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}", "check its path and permissions") from None
    except ValueError:
        raise UserError(f"{str(path)!a} cannot be a file's name here", "rename the file") from None


def require_replaceable(path: Path, is_ours: Callable[[bytes], bool], hint: str) -> None:
    """Refuse to write over a file unless `is_ours` knows its content."""
    if os.path.isfile(path) and not is_ours(read_bounded(path, LARGEST_OUTPUT, "a file")):
        raise UserError(f"{path} holds someone's own work, so nothing was written", hint)


def _similar_file(path: Path) -> str:
    with suppress(OSError):
        return did_you_mean(path.name, (other.name for other in path.parent.iterdir()))
    return ""
