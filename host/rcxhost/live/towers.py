"""The towers of a session. Any of them may be unplugged, and is used again once it is back."""

from collections.abc import Sequence

from rcxhost.link.towers import Tower
from rcxhost.wire import UnpluggedError

REOPEN_SECONDS = 0.5


class TowerPool:
    def __init__(self, towers: Sequence[Tower]) -> None:
        self.all = towers
        self.clock = towers[0].clock
        self._reopen_at: dict[Tower, float] = {}  # For each that is unplugged.
        for tower in towers:
            tower.set_long_range()

    @property
    def working(self) -> list[Tower]:
        return [tower for tower in self.all if tower not in self._reopen_at]

    @property
    def unplugged(self) -> list[Tower]:
        return [tower for tower in self.all if tower in self._reopen_at]

    def require_one(self) -> Tower:
        if not self.working:
            raise UnpluggedError("no tower is plugged in", "plug one in, and try again")
        return self.working[0]

    def is_ready(self, tower: Tower) -> bool:
        """Tries now and then to open one that is unplugged."""
        if tower in self._reopen_at and self.clock.now() >= self._reopen_at[tower]:
            self.lose(tower)
            if tower.reopen():
                del self._reopen_at[tower]
        return tower not in self._reopen_at

    def lose(self, tower: Tower) -> None:
        """Call it when the tower has raised `UnpluggedError`."""
        self._reopen_at[tower] = self.clock.now() + REOPEN_SECONDS

    def close(self) -> None:
        for tower in self.all:
            tower.close()
