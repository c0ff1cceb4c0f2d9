"""Flashing a roster, one robot at a time, so that a rerun can go on where this one stopped."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from rcxc.errors import UserError
from rcxhost.flash.flasher import Flasher
from rcxhost.flash.options import Options
from rcxhost.flash.programs import Program
from rcxhost.flash.settings import StoredSection
from rcxhost.link.downloads.dialogue import BrickLostError, Dialogue, Setback
from rcxhost.link.downloads.queries import find_brick
from rcxhost.link.downloads.swapping import has_stamp
from rcxhost.link.runner import Reporter, run
from rcxhost.link.towers import Tower

SWAP_SECONDS = 120
STAMPS = range(10_000, 32_000)  # Programs seldom leave such a number in a variable.


class Checklist:
    """The robots that have been flashed. One counts only while its program and its slot are the same."""

    def __init__(
        self, table: StoredSection, names: Sequence[str], options: Options, reporter: Reporter
    ) -> None:
        self._table = None if options.is_rehearsal else table
        self._names = names
        self._slot = options.slot
        self._reporter = reporter
        self._done: dict[str, str] = {}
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
    present: Callable[[Program], None] | None,
    checklist: Checklist,
    reporter: Reporter,
    options: Options,
    stand_in: Callable[[Program], Program] | None = None,
) -> Iterator[tuple[Program, str]]:
    """Yields what each brick holds. `present` returns when that robot, and no other, is in view and on.

    Without it, each robot after the first goes to the next brick that answers once the last has gone.
    """
    checklist.mark(programs, done=False)
    stamp, last = random.choice(STAMPS), None
    if present is None and len(programs) > 1:
        options = replace(options, stamp=stamp)
    for index, program in enumerate(programs):
        try:
            with Flasher(tower, reporter, options) as flasher:
                if present:
                    present(program)
                elif last:
                    reporter.note(f"switch {programs[index - 1].name} off, and then {program.name} on")
                    _await_another_brick(tower, last, stamp, reporter)
                outcome = flasher.flash(program, stand_in and partial(stand_in, program))
        except UserError as error:
            remaining = ", ".join(program.name for program in programs[index:])
            resume = "; --resume skips the robots that are done" if index else ""
            raise UserError(
                f"{program.name}: {error.message}", f"{error.hint}\nrobots that remain: {remaining}{resume}"
            ) from error
        checklist.mark([program], done=True)
        last = flasher
        yield program, outcome


def _await_another_brick(tower: Tower, last: Flasher, stamp: int, reporter: Reporter) -> None:
    deadline, has_gone = tower.clock.now() + SWAP_SECONDS, False
    while tower.clock.now() < deadline:
        if not has_gone:
            if has_gone := last.has_gone():
                reporter.note("that brick has gone; waiting for the next")
            continue
        dialogue = Dialogue(tower.fast_line)
        with suppress(Setback, BrickLostError):
            if run(tower, find_brick(dialogue), reporter):
                if not run(tower, has_stamp(dialogue, stamp), reporter):
                    return
                reporter.note("this brick has been flashed already; switch it off, and another on")
                has_gone = False
    problem = "no other brick answered" if has_gone else "a brick that has been flashed was not taken away"
    raise UserError(
        f"{problem} within {SWAP_SECONDS} s", "switch this robot on and all other bricks off, and run again"
    )
