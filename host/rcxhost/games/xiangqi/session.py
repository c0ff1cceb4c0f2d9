"""Keeps a table going: talks to the robots, makes the moves that were given beforehand, and saves."""

from collections import deque
from collections.abc import Callable, Iterable

from rcxc.errors import UserError
from rcxhost.games.xiangqi.attendant import Attendant, Simulator
from rcxhost.games.xiangqi.autosave import Autosave
from rcxhost.games.xiangqi.grid import Stance
from rcxhost.games.xiangqi.messenger import Messenger
from rcxhost.games.xiangqi.table import ChessTable

PATIENCE_SECONDS = 300  # With no order taken, when no one is there to help.


class Session:
    def __init__(
        self,
        table: ChessTable,
        messenger: Messenger,
        script: Iterable[str] = (),
        autosave: Autosave | None = None,
        simulator: Simulator | None = None,
    ) -> None:
        """Without `simulator`, the session knows only what the robots report."""
        self.table = table
        self.messenger = messenger
        self.script = deque(script)
        self.simulator = simulator
        self.autosave = autosave
        self.save_error: UserError | None = None
        self._attendant = Attendant(table, simulator) if simulator else None
        self._saved_at: object = None

    def step(self) -> None:
        """Takes less than a second."""
        table = self.table
        if self.script and table.conductor.is_settled:
            table.move(self.script.popleft())
        else:
            self.messenger.serve(table.conductor)
        if self._attendant:
            self._attendant.attend()
        moment = (table.game, table.game.position, table.conductor.driving, table.conductor.is_settled)
        if moment != self._saved_at:
            self._saved_at = moment
            self.save()

    def place(self, robot: int, stance: Stance) -> None:
        (self._attendant or self.table).place(robot, stance)

    def save(self) -> None:
        """A full disk is a trouble to show, not the end of the game."""
        if self.autosave is not None:
            try:
                self.autosave.save()
                self.save_error = None
            except UserError as error:
                self.save_error = error

    def troubles(self) -> list[UserError]:
        towers = sorted(tower.name for tower in self.messenger.towers.unplugged)
        unplugged = [UserError(f"{name} is unplugged", "plug it in again") for name in towers]
        return unplugged + self.table.troubles() + ([self.save_error] if self.save_error else [])

    def play_script(self, tell: Callable[[str], object]) -> None:
        """Run until all moves have been carried out. Raises `UserError` where a person would have to help."""
        conductor, clock = self.table.conductor, self.messenger.clock
        orders, deadline = -1, 0.0
        told: set[str] = set()
        while self.script or not conductor.is_settled:
            if self.script and conductor.is_settled:
                tell(f"move {len(self.table.game.moves) + 1}: {self.script[0]}")
            self.step()
            if conductor.is_stuck:
                raise UserError(
                    self.table.troubles()[0].message, "without --headless, the page lets you help"
                )
            for trouble in self.troubles():
                if trouble.message not in told:
                    told.add(trouble.message)
                    tell(f"warning: {trouble.message}; {trouble.hint}")
            if conductor.orders_taken != orders:
                orders, deadline = conductor.orders_taken, clock.now() + PATIENCE_SECONDS
            elif clock.now() > deadline:
                raise self.table.no_answer([conductor.driving] if conductor.driving else conductor.unplaced)
