"""A rig on the session loop. Any thread may send it commands; between matches it flashes bricks."""

import math
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Generic

from rcxc.artifact import Artifact
from rcxc.errors import UserError
from rcxhost.flash import Reporter
from rcxhost.live.commands import BaseCommand, Fault, Flash
from rcxhost.live.events import Event
from rcxhost.live.loop import SessionLoop
from rcxhost.live.programs import Programs, summary
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.rig import GameT, Rig
from rcxhost.wire import UnpluggedError

SNAPSHOT_PERIOD = 1 / 40
DOUBLE_CLICK = 0.5  # Seconds after a flash in which another of that robot is the same command again.


class Session(SessionLoop, Generic[GameT]):
    """Use it in a `with` block: leaving that stops the robots."""

    def __init__(self, rig: Rig[GameT]) -> None:
        super().__init__("game")
        self.game = rig.game  # Other threads may read its roster, and nothing else.
        self.is_simulated = rig.is_simulated
        self.layout = rig.layout()
        self._rig = rig
        self._programs = Programs(self.game.roster, rig.artifacts)
        if not rig.is_simulated:
            self._programs.build_what_builds()
        self._unflashable: dict[str, Artifact] = {}  # Not to be tried again unasked.
        self._last_flash: dict[str, tuple[float, UserError | None]] = {}  # When it ended, and how.
        self._flashing: dict[str, Any] | None = None
        self._snapshot_at = -math.inf
        self._log: tuple[Event, ...] = tuple(self.game.events.recent)
        self.game.events.listeners.append(self._on_event)
        self._publish()

    def send(self, command: BaseCommand) -> Future[None]:
        """Never blocks. A command that is refused leaves a `UserError` in the future."""
        return self.submit(partial(self._carry_out, command, self._now()))

    def log(self) -> tuple[Event, ...]:
        """The latest events that have a text, oldest first."""
        return self._log

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        """The listener is called on the game's thread, and must return at once."""
        self.game.events.listeners.append(listener)

    def rebuild(self) -> list[str]:
        """Build the robots again, on the caller's thread, and name those that have changed.

        Simulated bricks get them once nobody plays and a tower is there. A fault in a program is raised.
        """
        held = dict(self._rig.artifacts)
        built = self._programs.build_all()
        return [name for name, new in built.items() if name in held and new.image != held[name].image]

    def _shut_down(self) -> None:
        self._rig.shut_down()

    def _now(self) -> float:
        return self._rig.clock.now()

    def _step(self) -> None:
        self._flash_rebuilt()
        self._rig.step()
        if self._now() - self._snapshot_at >= SNAPSHOT_PERIOD:
            self._publish()

    def _carry_out(self, command: BaseCommand, sent_at: float) -> None:
        self._flash_rebuilt()  # A command that follows a rebuild meets the new programs.
        if isinstance(command, Fault):
            self._rig.cause(command)
        elif isinstance(command, Flash):
            self._flash_once(self.game.roster.robot(command.robot).name, sent_at)
        else:
            self._rig.apply(command)

    def _rebuilt(self) -> dict[str, Artifact]:
        """The programs that simulated bricks have yet to get."""
        held = self._rig.artifacts
        return {
            name: new
            for name, new in self._programs.last_good.items()
            if self.is_simulated and new is not held[name] and new is not self._unflashable.get(name)
        }

    def _rebuilt_waits_for(self) -> str | None:
        game = self.game
        # A robot whose program has stopped will never give its last report.
        is_hopeless = game.stage is Stage.GAME_OVER and all(map(game.problems.has_stopped, game.flow.missing))
        if game.stage.counts_hits and not is_hopeless:
            return "the end of this match"
        return None if self._rig.towers.working else "a tower"

    def _flash_rebuilt(self) -> None:
        for name, artifact in self._rebuilt().items():
            if artifact.image == self._rig.artifacts[name].image:
                self._rig.adopt(artifact)
            elif self._rebuilt_waits_for() is None:
                try:
                    self._flash(name, artifact)
                except UnpluggedError:
                    return
                except UserError:  # It is in the log.
                    self._unflashable[name] = artifact

    def _flash_once(self, name: str, sent_at: float) -> None:
        """A command that comes twice has the outcome of the first."""
        ended_at, error = self._last_flash.get(name, (-math.inf, None))
        if sent_at >= ended_at + (0 if error else DOUBLE_CLICK):
            self.game.require_break("a brick can be flashed")
            error = None
            try:
                self._flash(name, None)
            except UserError as failure:
                error = failure
            self._last_flash[name] = self._now(), error
        if error:
            raise error

    def _flash(self, name: str, artifact: Artifact | None) -> None:
        events = self.game.events
        robot, reporter = self.game.roster.robot(name), _FlashReporter(self, name)
        try:
            reporter.progress("building", 0, 1)
            holds = self._rig.flash(robot, artifact or self._programs.best(robot, reporter.warn), reporter)
        except UserError as error:
            events.add(
                "flash", f"{name} was not flashed: {summary(error)}. {error.hint}", robot=name, ok=False
            )
            raise
        else:
            events.add("flash", f"{name}: {holds}", robot=name, ok=True)
        finally:
            self._flashing = None
            self.game.flow.wait_afresh(self._now())

    def _show_progress(self, name: str, title: str, share: float) -> None:
        if self._stopping.is_set():
            raise UserError("the game has been closed")
        self._flashing = {"robot": name, "title": title, "share": round(share, 2)}
        self._publish()

    def _on_event(self, event: Event) -> None:
        if event.text:
            self._log = tuple(self.game.events.recent)
        if event.kind == "stage":
            self._publish()  # Whoever hears of the new stage finds it in the snapshot too.

    def _describe(self) -> dict[str, Any]:
        rig = self._rig
        self._snapshot_at = self._now()
        extras = {
            "towers": [{"name": t.name, "connected": t in rig.towers.working} for t in rig.towers.all],
            "faults": rig.faults(),
            "flashing": self._flashing,
            "rebuilt": list(self._rebuilt()),
            "rebuilt_waits_for": self._rebuilt_waits_for(),
        }
        return {
            "time": round(self._snapshot_at, 3),
            "display": rig.display_view(),
            "operator": rig.operator_view() | extras,
            "arena": rig.scene(),
        }


class _FlashReporter(Reporter):
    def __init__(self, session: Session[Any], name: str) -> None:
        self._session = session
        self._name = name

    def note(self, text: str) -> None:
        self._session.game.events.add("flash", f"{self._name}: {text}", robot=self._name)

    warn = note

    def progress(self, title: str, done: int, total: int) -> None:
        self._session._show_progress(self._name, title, done / max(total, 1))

    def confirm(self, question: str) -> bool:
        """The operator has asked for a working spare, so it may be given the firmware that was used last."""
        self.note(f"{question} Yes.")
        return True
