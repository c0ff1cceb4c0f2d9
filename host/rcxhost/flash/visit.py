"""One visit to one brick through a tower: finding it, and asking it questions."""

from collections.abc import Callable
from contextlib import suppress
from typing import Self, TypeVar

from rcxc.errors import UserError
from rcxhost.flash import problems
from rcxhost.link.downloads import queries, swapping
from rcxhost.link.downloads.dialogue import UNCHANGED, BrickLostError, Dialogue, Setback, Steps
from rcxhost.link.packets import NORMAL
from rcxhost.link.runner import Reporter, run
from rcxhost.link.towers import Tower
from rcxhost.platforms import Firmware
from rcxhost.wire import UnpluggedError

QUERY_ATTEMPTS = 3
LINK_FAILURES = (Setback, BrickLostError, UnpluggedError)
T = TypeVar("T")


class Visit:
    """Work inside `with`, so that a failure says what state the brick is in."""

    def __init__(self, tower: Tower, reporter: Reporter) -> None:
        self._tower = tower
        self.reporter = reporter
        self.dialogue = Dialogue(tower.fast_line)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        with suppress(UserError):
            self._tower.set_line(NORMAL)
        state = self.dialogue.state
        if isinstance(error, KeyboardInterrupt):
            raise UserError(f"interrupted; {state}", "run the same command again") from None
        if isinstance(error, UserError) and (state != UNCHANGED or isinstance(error, LINK_FAILURES)):
            raise UserError(f"{error.message}; {state}", error.hint) from error

    @property
    def is_in_fast_mode(self) -> bool:
        return self.dialogue.line != NORMAL

    def has_gone(self) -> bool:
        """Whether the brick of this visit has stopped answering."""
        return self.run(swapping.has_gone(self.dialogue))

    def find(self, needed: Firmware | None = None) -> None:
        self._tower.forget_what_was_heard()
        if not self.run(queries.find_brick(self.dialogue)):
            raise problems.no_answer(self._tower, needed)

    def query(self, question: Callable[[Dialogue], Steps[T]]) -> T:
        return self.run(self.dialogue.persist(lambda: question(self.dialogue), QUERY_ATTEMPTS))

    def run(self, steps: Steps[T]) -> T:
        return run(self._tower, steps, self.reporter)
