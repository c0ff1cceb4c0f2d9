"""A lock that keeps a second rcxpy from writing the same file."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from rcxc.errors import UserError


class FileInUseError(UserError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"another rcxpy is using {path}", "stop that one first, or choose another name")


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """Keep this user's other processes from claiming a file, and delete the drafts that killed ones left.

    The system frees the lock when a process dies. It lies in the cache, to keep the user's folder clean.
    """
    from filelock import FileLock, Timeout  # Slow to import, and few commands need it.

    destination = Path(os.path.realpath(path))
    name = hashlib.sha256(os.fsencode(os.path.normcase(destination))).hexdigest()
    lock = platformdirs.user_cache_path("rcxpy", appauthor=False) / "locks" / name
    with ExitStack() as stack:
        with suppress(OSError):  # A user with no cache can still save.
            try:
                stack.enter_context(FileLock(lock, timeout=0, thread_local=False))
            except Timeout:
                raise FileInUseError(path) from None
            for draft in destination.parent.glob(f".{glob.escape(destination.name)}.*.part"):
                if re.fullmatch("[0-9a-f]+", draft.name[len(destination.name) + 2 : -len(".part")]):
                    draft.unlink()
        yield
