"""What flashing remembers between runs: the firmware files, and the robots done in an unfinished roster."""

import json
from pathlib import Path
from typing import Any

import platformdirs

from rcxc.errors import UserError
from rcxc.files import write_atomically

VERSION = 1
LARGEST_FILE = 1 << 20


class StoredSection:
    """Text by name, in one section of a JSON file. One that is not understood is left alone."""

    def __init__(self, path: Path, section: str) -> None:
        self.path = path
        self._section = section

    def read(self) -> dict[str, str]:
        table: dict[str, str] = self._load().get(self._section, {})
        return table

    def write(self, table: dict[str, str]) -> None:
        document = {**self._load(), self._section: table}
        if not table:
            del document[self._section]
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, f"{json.dumps(document, indent=2)}\n".encode())
        except OSError as error:
            raise UserError(f"cannot write {self.path}: {error.strerror}") from error

    def _load(self) -> dict[str, Any]:
        try:
            with self.path.open("rb") as file:
                document = json.loads(file.read(LARGEST_FILE))
        except FileNotFoundError:
            return {"version": VERSION}
        except OSError as error:
            raise UserError(f"cannot read {self.path}: {error.strerror}") from error
        except (ValueError, RecursionError):
            document = None
        if isinstance(document, dict):
            if document.get("version") != VERSION:
                raise UserError(
                    f"{self.path} has format version {document.get('version')}; this rcxpy knows {VERSION}",
                    "upgrade rcxpy, or delete that file",
                )
            table = document.get(self._section, {})
            if isinstance(table, dict) and all(isinstance(value, str) for value in table.values()):
                return document
        raise UserError(f"{self.path} is damaged", "delete that file")


def firmware_paths() -> StoredSection:
    """The path of the last published file used, by kind of firmware."""
    return StoredSection(
        platformdirs.user_config_path("rcxpy", appauthor=False) / "settings.json", "firmware"
    )


def flashed_robots(roster: Path) -> StoredSection:
    """A digest of what each robot was given, by its name."""
    return StoredSection(state_folder() / "flashed.json", str(roster.resolve()))


def state_folder() -> Path:
    return platformdirs.user_state_path("rcxpy", appauthor=False)
