"""Keeps a table's game on disk. A file holds one game, and no write takes a move out of a file."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Self

import platformdirs

from rcxc.errors import UserError
from rcxc.files import read_bounded, write_atomically
from rcxhost.games.xiangqi import saved
from rcxhost.games.xiangqi.game import Game
from rcxhost.games.xiangqi.pieces import Move
from rcxhost.games.xiangqi.table import ChessTable
from rcxhost.storage import FileInUseError, sole_writer


class Autosave:
    """A game with no file gets a new, numbered one at its first move. Leaving the `with` block saves."""

    def __init__(self, table: ChessTable, tell: Callable[[str], object]) -> None:
        self.path: Path | None = None
        self._table = table
        self._tell = tell
        self._named: Path | None = None  # The user's choice. Later games go beside it.
        self._claim = ExitStack()
        self._game = table.game  # The one that belongs in the file.
        self._moves: list[Move] = []  # What the file holds,
        self._data = b""  # and its bytes, to notice a change by anyone else.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.save()
        except UserError as error:
            moves = " ".join(map(str, self._table.game.moves)) or "none"
            raise UserError(error.message, f"{error.hint}. The moves were: {moves}") from error
        finally:
            self._leave_file()

    def use(self, path: Path, whole_game: Game) -> None:
        """Save in this file, unless it holds anything but a beginning of the game that will be played."""
        try:
            self._claim.enter_context(sole_writer(path))
            self._data = _read(path)
            self._moves = _replaceable_moves(path, self._data, whole_game)
            self.path = path
            self.save()
        except UserError:
            self._leave_file()
            raise
        self._named = path

    def save(self) -> None:
        game = self._table.game
        is_other_game = game is not self._game and not (
            game.start == self._game.start and _begins_with(game, self._moves)
        )
        self._game = game
        if self.path is not None and (is_other_game or self._was_changed(self.path)):
            self._leave_file()
        if len(game.moves) < len(self._moves) or (self.path is None and not game.moves):
            return  # The file is ahead of the moves given at the start, or there is nothing to keep.
        path = self.path or self._claim_new_file()
        data = saved.to_text(self._table).encode()
        if data != self._data or not os.path.exists(path):
            try:
                write_atomically(path, data)
            except OSError as error:
                raise _cannot_save(path, error.strerror) from error
            self._data, self._moves = data, list(game.moves)

    def _was_changed(self, path: Path) -> bool:
        try:
            return _read(path) not in (self._data, b"")
        except UserError:
            return True

    def _leave_file(self) -> None:
        self._claim.close()
        self.path, self._moves, self._data = None, [], b""

    def _claim_new_file(self) -> Path:
        model = self._named or platformdirs.user_data_path("rcxpy", appauthor=False) / "xiangqi" / "game.json"
        try:
            model.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise _cannot_save(model, error.strerror) from error
        numbers = count(2 if self._named else 1)
        while self.path is None:
            path = model.with_stem(f"{model.stem}-{next(numbers)}")
            if not os.path.lexists(path):
                with suppress(FileInUseError):
                    self._claim.enter_context(sole_writer(path))
                    self.path = path
        self._tell(f"This game is saved in {self.path}; --resume goes on with it.")
        return self.path


def _begins_with(game: Game, moves: list[Move]) -> bool:
    return game.moves[: len(moves)] == moves


def _read(path: Path) -> bytes:
    """What a save would replace."""
    if not os.path.exists(path):
        return b""
    if not os.path.isfile(path):
        raise _cannot_save(path, "it is not an ordinary file")
    if not os.access(path, os.W_OK):
        raise _cannot_save(path, "it is read-only")
    return read_bounded(path, saved.LARGEST_FILE, "a saved game")


def _replaceable_moves(path: Path, data: bytes, game: Game) -> list[Move]:
    if not data:
        return []
    try:
        old = saved.from_text(data, str(path)).game
    except UserError as error:
        raise UserError(f"will not save over this file: {error.message}", "choose another name") from None
    if old.moves and not (old.start == game.start and _begins_with(game, old.moves)):
        raise UserError(f"{path} holds another game", "add --resume to go on with it, or choose another name")
    return old.moves


def _cannot_save(path: Path, reason: str | None) -> UserError:
    return UserError(f"cannot save the game as {path}: {reason}", "choose another place with --save")
