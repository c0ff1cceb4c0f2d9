"""Class files from earlier builds, in the user's cache folder. Any trouble there only costs a rebuild."""

import io
import os
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from platformdirs import user_cache_path

from rcxc.files import write_atomically

FORMAT_VERSION = 1
MAX_ENTRIES = 500

ClassFiles = dict[str, bytes]  # By file name.


class Cache:
    """One zip file for each key: its checksums show damage, and its comment shows that it is whole."""

    @cached_property
    def _folder(self) -> Path:
        """Raises `RuntimeError` if the user has no home."""
        return user_cache_path("rcxpy", appauthor=False) / f"classes-{FORMAT_VERSION}"

    def load(self, key: str) -> ClassFiles | None:
        try:
            path = self._folder / f"{key}.zip"
            with zipfile.ZipFile(path) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
                if archive.comment != _label(key, files):
                    return None
        except Exception:  # zipfile reports damage in many ways.
            return None
        with suppress(OSError):
            path.touch()
        return files

    def save(self, entries: Mapping[str, ClassFiles]) -> None:
        if not entries:
            return
        with suppress(OSError, RuntimeError):
            self._folder.mkdir(parents=True, exist_ok=True)
            for key, files in entries.items():
                # Another build may be reading the same entry.
                write_atomically(self._folder / f"{key}.zip", _zipped(key, files))
            for path in sorted(self._folder.iterdir(), key=os.path.getmtime)[:-MAX_ENTRIES]:
                path.unlink()


def _label(key: str, files: ClassFiles) -> bytes:
    return f"{key} {len(files)}".encode()


def _zipped(key: str, files: ClassFiles) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _label(key, files)
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()
