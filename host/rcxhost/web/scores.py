"""The high scores, in a file that survives a kill and is never overwritten."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from rcxc.errors import UserError

FORMAT_VERSION = 2
LOCK_PATIENCE = 2.0

# The statements that lead from each format to the next, beginning with an empty file.
_MIGRATIONS = (
    [
        """CREATE TABLE scores (
            id TEXT PRIMARY KEY, name TEXT NOT NULL, robot TEXT NOT NULL, score INTEGER NOT NULL,
            played_at REAL NOT NULL, mode TEXT NOT NULL, difficulty TEXT NOT NULL, seconds REAL NOT NULL,
            is_simulated INTEGER NOT NULL
        )"""
    ],
    [
        "ALTER TABLE scores ADD COLUMN rules TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE scores ADD COLUMN line_up TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE scores ADD COLUMN team TEXT NOT NULL DEFAULT ''",
    ],
)
_SELECT = "SELECT id, name, robot, score, played_at, mode, difficulty, seconds, is_simulated, {} FROM scores"
_IN_LEAGUE = " WHERE mode = ? AND difficulty = ? AND seconds = ? AND is_simulated = ?"
_ROW_TYPES = (str, str, str, int, float, str, str, float, int, str, str, str)
# What SQLite says of a file that is no database, is torn, or has lost our table.
_DAMAGE_CODES = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR)


class League(NamedTuple):
    """Scores are compared only if they were won under the same rules."""

    mode: str
    difficulty: str
    seconds: float  # 0 where there is no time limit.
    is_simulated: bool
    rules: str = ""  # The settings that count and differ from their defaults, such as "points.bug = 8".
    line_up: str = ""  # Such as "3 bugs, 4 targets". Empty if unknown: format 1 did not store it.

    def admits(self, other: "League") -> bool:
        """An unknown line-up goes with any."""
        if self.line_up and other.line_up:
            return self == other
        return self._replace(line_up="") == other._replace(line_up="")


class Entry(NamedTuple):
    id: str
    name: str  # Empty until somebody types one.
    robot: str
    score: int
    played_at: float
    league: League
    team: str = ""


class _DamagedError(Exception):
    pass


def scores_path() -> Path:
    return user_data_path("rcxpy", appauthor=False) / "scores.sqlite"


class HighScores:
    """No trouble with the file stops the game: `warn` is told, and scores wait in memory until it is over."""

    def __init__(self, path: Path, warn: Callable[[str], None]) -> None:
        self._path = path
        self._warn = warn
        self._unsaved: dict[str, Entry | None] = {}  # None: to be removed.
        self.warning: str | None = None  # What is wrong just now, or else what became of a damaged file.
        self._loss: str | None = None

    def keep(self, entry: Entry) -> None:
        """Adds it, or replaces the one with its id."""
        self._unsaved[entry.id] = entry
        self.ranking(entry.league)

    def remove(self, entry: Entry) -> None:
        self._unsaved[entry.id] = None
        self.ranking(entry.league)

    def ranking(self, league: League) -> list[Entry]:
        """Best first; of equal scores, the earlier."""
        stored: list[Entry] = []
        try:
            try:
                stored = self._exchange(league)
            except _DamagedError:
                aside = self._set_aside()
                self._loss = f"the high scores were damaged, so a new list begins. The old is {aside}"
                self._set_warning(self._loss)
                stored = self._exchange(league)
            self.warning = self._loss
        except (_DamagedError, sqlite3.Error, OSError, UserError) as error:
            reason = error.message if isinstance(error, UserError) else error
            self._set_warning(f"high scores are not being saved to {self._path}: {reason}")
        entries = ({entry.id: entry for entry in stored} | self._unsaved).values()
        listed = (entry for entry in entries if entry and league.admits(entry.league))
        return sorted(listed, key=lambda entry: (-entry.score, entry.played_at))

    def everything(self) -> list[Entry]:
        """List by list, best first. It only reads, so trouble with the file is an error here."""
        try:
            stored = self._exchange(None) if self._path.exists() else []
        except (_DamagedError, sqlite3.Error, OSError, UserError) as error:
            reason = error.message if isinstance(error, UserError) else error
            raise UserError(f"cannot read the high scores in {self._path}: {reason}") from None
        return sorted(stored, key=lambda entry: (entry.league, -entry.score, entry.played_at))

    def _set_warning(self, text: str) -> None:
        if text != self.warning:
            self.warning = text
            self._warn(text)

    def _exchange(self, league: League | None) -> list[Entry]:
        """Write what is unsaved and read one league, or all, in one transaction."""
        self._path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(
                sqlite3.connect(self._path, timeout=LOCK_PATIENCE, isolation_level=None)
            ) as database:
                database.execute("BEGIN IMMEDIATE" if self._unsaved else "BEGIN")
                entries = list(self._write_and_read(database, league))
                database.execute("COMMIT")
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # Text that cannot be decoded raises an error with no code.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE_CODES:
                raise _DamagedError(error) from error
            raise
        self._unsaved.clear()
        return entries

    def _write_and_read(self, database: sqlite3.Connection, league: League | None) -> Iterator[Entry]:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version == 0 and database.execute("SELECT 1 FROM sqlite_master").fetchone() is None:
            if not self._unsaved:
                return
        elif not 1 <= version <= FORMAT_VERSION:
            raise UserError(
                f"its format is {version}, and this rcxpy knows only 1 to {FORMAT_VERSION}. "
                "It is left as it is; upgrade rcxpy, or move the file away"
            )
        if (verdict := database.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
            raise _DamagedError(verdict)
        if self._unsaved and version < FORMAT_VERSION:  # A file that is only read stays as it is.
            for statement in chain.from_iterable(_MIGRATIONS[version:]):
                database.execute(statement)
            version = FORMAT_VERSION
            database.execute(f"PRAGMA user_version = {version}")
        for entry_id, entry in self._unsaved.items():
            database.execute("DELETE FROM scores WHERE id = ?", (entry_id,))
            if entry is not None:
                database.execute(
                    "INSERT INTO scores VALUES (?,?,?,?,?,?,?,?,?,?,?,?)",
                    (*entry[:5], *entry.league, entry.team),
                )
        select = _SELECT.format("'', '', ''" if version == 1 else "rules, line_up, team")
        for row in database.execute(
            select + _IN_LEAGUE * bool(league), league[:4] if league else ()
        ).fetchall():
            if not all(map(isinstance, row, _ROW_TYPES)):
                raise _DamagedError("a row is not a score")
            yield Entry._make((*row[:5], League._make((*row[5:8], bool(row[8]), *row[9:11])), row[11]))

    def _set_aside(self) -> Path:
        path = self._path
        names = (path.with_name(f"{path.stem}.damaged-{number}{path.suffix}") for number in count(1))
        aside = next(name for name in names if not name.exists())
        with suppress(FileNotFoundError):
            Path(f"{path}-journal").rename(f"{aside}-journal")
        return path.rename(aside)
