"""Flashing a roster, one robot at a time, so that a rerun can go on where this one stopped."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rcxc.errors import UserError
from rcxhost.flash.flasher import Flasher, Options
from rcxhost.flash.programs import Program
from rcxhost.flash.settings import Table
from rcxhost.link.runner import Reporter
from rcxhost.link.towers import Tower


class Checklist:
    """The robots that have been flashed. One counts only while its program and its slot are the same."""

    def __init__(self, table: Table | None, names: Sequence[str], slot: int, reporter: Reporter) -> None:
        self._table = table
        self._names = names
        self._slot = slot
        self._reporter = reporter
        self._done: dict[str, str] = {}
        if table:
            with self._forgiving():
                self._done = table.read()

    def is_done(self, program: Program) -> bool:
        return self._done.get(program.name) == self._digest(program)

    def mark(self, programs: Sequence[Program], done: bool) -> None:
        for program in programs:
            self._done[program.name] = self._digest(program) if done else ""
        is_finished = all(self._done.get(name) for name in self._names)
        if self._table:
            with self._forgiving():
                self._table.write({} if is_finished else self._done)

    def _digest(self, program: Program) -> str:
        return f"{self._slot}:{hashlib.sha256(program.image).hexdigest()}"

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self._table = None
            self._reporter.warn(f"--resume will not work: {error.message}")


def flash_roster(
    tower: Tower,
    programs: Sequence[Program],
    present: Callable[[Program], None],
    checklist: Checklist,
    reporter: Reporter,
    options: Options,
) -> Iterator[tuple[Program, str]]:
    """Yields what each brick holds. `present` returns when that robot, and no other, is in view and on."""
    checklist.mark(programs, done=False)
    for index, program in enumerate(programs):
        try:
            with Flasher(tower, reporter, options).visit() as flasher:
                present(program)
                outcome = flasher.flash(program)
        except UserError as error:
            remaining = ", ".join(program.name for program in programs[index:])
            resume = "; --resume skips the robots that are done" if index else ""
            raise UserError(
                f"{program.name}: {error.message}", f"{error.hint}\nrobots that remain: {remaining}{resume}"
            ) from error
        checklist.mark([program], done=True)
        yield program, outcome
