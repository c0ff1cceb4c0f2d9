"""Builds programs again when one of them, or a module that it imports, is saved."""

import re
import traceback
from collections.abc import Callable, Iterable
from os.path import isdir
from pathlib import Path
from typing import Any

from rcxc.errors import UserError
from rcxhost.background import Background

POLL_SECONDS = 0.25
LARGEST_SOURCE = 1 << 20

# No parser, because a file that is being worked on may not parse. Watching a file too many does no harm.
_IMPORT = re.compile(r"\b(?:from|import)\b((?:\\\r?\n|[^\n#(])*(?:\([^()]*\))?)")


class SourceWatcher(Background):
    """`rebuild` says what it has done."""

    def __init__(
        self, programs: Iterable[Path], rebuild: Callable[[], str], tell: Callable[[str], None]
    ) -> None:
        super().__init__("sources", stop_patience=0)  # Nobody need wait for a build that is under way.
        self.view: dict[str, Any] = {"is_building": False, "error": None, "news": None, "count": 0}
        self._programs = set(programs)
        self._rebuild = rebuild
        self._tell = tell
        self._is_asked = False
        self._built = self._seen = _stamps(imported_files(self._programs))

    def follow(self, files: Iterable[Path]) -> None:
        """Watch these from now on. One that was watched already may have changed since the last build."""
        self._programs = set(files)
        self._built = self._seen = _stamps(imported_files(self._programs)) | self._built

    def ask(self) -> None:
        """Build at the next poll, though no file has changed."""
        self._is_asked = True

    def poll(self) -> None:
        """An editor may save in several steps, so a change must first have stood still for one poll."""
        before, self._seen = self._seen, _stamps(self._seen)
        if not self._is_asked and (self._seen == self._built or self._seen != before):
            return
        self._is_asked = False
        self._built = self._seen = _stamps(imported_files(self._programs))
        self.view = self.view | {"is_building": True}
        news = error = None
        try:
            news = self._rebuild()
        except UserError as fault:
            error = str(fault)
        except Exception:  # A bug in the compiler must not end the game, or the watch.
            error = traceback.format_exc()
        self.view = {"is_building": False, "error": error, "news": news, "count": self.view["count"] + 1}
        self._tell(error or news or "")

    def _work(self) -> None:
        while not self._stopping.wait(POLL_SECONDS):
            self.poll()


def imported_files(programs: Iterable[Path]) -> set[Path]:
    """The programs, and every file that their imports may mean, even one that is not there yet."""
    files = set(programs)
    unread = [(program, program.parent) for program in files]
    while unread:
        path, root = unread.pop()
        for statement in _IMPORT.findall(_read(path)):
            folders = {root, path.parent}
            for word in re.findall(r"\w+", statement):
                found = {f / name for f in folders for name in (f"{word}.py", f"{word}/__init__.py")} - files
                files |= found
                unread += [(file, root) for file in found]
                folders |= {folder / word for folder in folders if isdir(folder / word)}
    return files


def _read(path: Path) -> str:
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            return file.read(LARGEST_SOURCE)
    except OSError:
        return ""


def _stamps(paths: Iterable[Path]) -> dict[Path, tuple[int, int] | None]:
    def stamp(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return {path: stamp(path) for path in paths}
