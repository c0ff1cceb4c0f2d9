"""A game that runs in a thread of its own. Any thread may send it commands and read its state."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.background import Background, Jobs
from rcxhost.flash import Reporter
from rcxhost.game import commands
from rcxhost.game.commands import Command
from rcxhost.game.events import Event
from rcxhost.game.rig import Rig, build_robots
from rcxhost.game.view import display_view, operator_view

SNAPSHOT_PERIOD = 1 / 40
LONGEST_QUEUE = 1000
COMMANDS_PER_TURN = 16  # So that a flood of commands never keeps the loop from the robots.


class Session(Background):
    """Use it in a `with` block: leaving that stops the robots and puts the lamps out."""

    def __init__(self, rig: Rig) -> None:
        super().__init__("game")
        self.roster = rig.game.roster
        self.is_simulated = rig.is_simulated
        self.layout = rig.layout()
        self._rig = rig
        self._game = rig.game
        self._jobs = Jobs(LONGEST_QUEUE)
        self._rebuilt: dict[str, Artifact] = {}
        self._flashing: dict[str, Any] | None = None
        self._snapshot: dict[str, Any] = {}
        self._snapshot_at = -math.inf
        self._log: tuple[Event, ...] = tuple(self._game.events.recent)
        self._game.events.listeners.append(self._on_event)
        self._publish()

    def send(self, command: Command) -> Future[None]:
        """Never blocks. A command that is refused leaves a `UserError` in the future."""
        return self._jobs.submit(partial(self._carry_out, command))

    def snapshot(self) -> dict[str, Any]:
        """The newest state as plain data, which is never changed afterwards."""
        return self._snapshot

    def log(self) -> tuple[Event, ...]:
        """The latest events that have a text, oldest first."""
        return self._log

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        """The listener is called on the game's thread, and must return at once."""
        self._game.events.listeners.append(listener)

    def rebuild(self) -> list[str]:
        """Build the robots again, on the caller's thread, and name those that have changed.

        Simulated bricks get them as soon as no match is on. A fault in a program is raised.
        """
        built, held = build_robots(self.roster), dict(self._rig.artifacts)
        changed = {name: new for name, new in built.items() if name in held and new.image != held[name].image}
        if self.is_simulated:
            self._jobs.submit(partial(self._set_rebuilt, changed))
        return list(changed)

    def _work(self) -> None:
        try:
            while not self._stopping.is_set():
                self._turn()
        finally:
            self._rig.runner.shut_down()

    def _turn(self) -> None:
        if self._rebuilt and self._game.stage.is_between_matches:
            name = next(iter(self._rebuilt))
            with suppress(UserError):  # It is in the log.
                self._flash(name, self._rebuilt.pop(name))
            return
        for _ in range(min(len(self._jobs), COMMANDS_PER_TURN)):
            self._jobs.do_next()
            if self._rebuilt:
                break  # A start that follows a rebuild must wait for the new programs.
        self._rig.step()
        if self._rig.runner.clock.now() - self._snapshot_at >= SNAPSHOT_PERIOD:
            self._publish()

    def _carry_out(self, command: Command) -> None:
        if isinstance(command, commands.Fault):
            self._rig.cause(command)
        elif isinstance(command, commands.Flash):
            self._game.require_break("a brick can be flashed")
            self._flash(self.roster.robot(command.robot).name, None)
        else:
            self._rig.runner.apply(command)

    def _set_rebuilt(self, artifacts: dict[str, Artifact]) -> None:
        self._rebuilt = artifacts

    def _flash(self, name: str, artifact: Artifact | None) -> None:
        events = self._game.events
        robot, reporter = self.roster.robot(name), _FlashReporter(self, name)
        try:
            reporter.progress("building", 0, 1)
            artifact = artifact or build_robots(replace(self.roster, robots=(robot,)))[name]
            holds = self._rig.flash(robot, artifact, reporter)
        except UserError as error:
            events.add(
                "flash", f"{name} was not flashed: {error.message}. {error.hint}", robot=name, ok=False
            )
            raise
        else:
            events.add("flash", f"{name}: {holds}", robot=name, ok=True)
        finally:
            self._flashing = None

    def _show_progress(self, name: str, title: str, share: float) -> None:
        if self._stopping.is_set():
            raise UserError("the game has been closed")
        self._flashing = {"robot": name, "title": title, "share": round(share, 2)}
        self._publish()

    def _on_event(self, event: Event) -> None:
        if event.text:
            self._log = tuple(self._game.events.recent)
        if event.kind == "stage":
            self._publish()  # Whoever hears of the new stage finds it in the snapshot too.

    def _publish(self) -> None:
        rig = self._rig
        self._snapshot_at = rig.runner.clock.now()
        extras = {"faults": rig.faults(), "flashing": self._flashing, "rebuilt": list(self._rebuilt)}
        self._snapshot = {
            "time": round(self._snapshot_at, 3),
            "display": display_view(self._game),
            "operator": operator_view(self._game) | rig.runner.view() | extras,
            "arena": rig.scene(),
        }


class _FlashReporter(Reporter):
    def __init__(self, session: Session, name: str) -> None:
        self._session = session
        self._name = name

    def note(self, text: str) -> None:
        self._session._game.events.add("flash", f"{self._name}: {text}", robot=self._name)

    warn = note

    def progress(self, title: str, done: int, total: int) -> None:
        self._session._show_progress(self._name, title, done / max(total, 1))

    def confirm(self, question: str) -> bool:
        """The operator has asked for a working spare, so it may be given the firmware that was used last."""
        self.note(f"{question} Yes.")
        return True
