"""A game's rules: plain Python on events and a clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rcxhost.tomlfile.tables import Table

TIME_IS_UP = "Time is up!"


@dataclass(eq=False)
class Player:
    """One robot in one match, whether somebody steers it or not. The rules set all but its first three."""

    name: str
    role: str = ""
    is_steered: bool = True
    score: int = 0
    status: str = ""  # A few words beside its score.
    meter: float | None = None  # From 0 to 1, shown as a bar.
    command: int = 0  # From 0 to 5: its program's `link.command`. It is repeated until it has arrived.
    is_out: bool = False  # It stands still.


class Rules:
    """Subclass it. Each match gets a new object, whose methods are all called on one thread."""

    mode: ClassVar[str]  # For `--mode`, and the name of the game's section in a roster.
    title: ClassVar[str]
    aim: ClassVar[str] = ""  # A sentence for the display.
    roles: ClassVar[Sequence[str]] = ("car",)
    action: ClassVar[str] = ""  # The word on the action button, if the game uses one.
    time_limit: ClassVar[float] = 180  # Seconds, unless the roster or `--seconds` says otherwise.
    Settings: ClassVar[type[Table]] = Table  # The keys of its section, with their defaults.

    def __init__(self, players: Sequence[Player], settings: Any) -> None:
        self.players = players
        self.settings = settings
        self.seconds = 0.0  # Played so far.
        self.outcome: str | None = None  # Why the match has ended.
        self.news: list[tuple[str, Player | None]] = []

    def begin(self) -> None:
        """The match is about to start."""

    def on_count(self, player: Player, counter: int) -> None:
        """Its program has called `link.count(counter)`. Each call comes here once, some after the end."""

    def on_tick(self) -> None:
        """Called about fifty times a second, in play."""

    def winner(self) -> Player | None:
        """Asked once all counts are in. By default the best score wins, and equal ones are a draw."""
        best = [player for player in self.players if player.score == max(p.score for p in self.players)]
        return best[0] if len(best) == 1 else None

    def report(self) -> Mapping[str, Any]:
        """What the game adds to the report of a headless match."""
        return {}

    @classmethod
    def defines(cls, settings: Any) -> Mapping[str, int | float | str]:
        """Values for the `Final` constants of its robots' programs."""
        return {}

    def end(self, why: str) -> None:
        """End the match."""
        self.outcome = self.outcome or why

    def say(self, text: str, about: Player | None = None) -> None:
        """Announce something on the display, and in the log."""
        self.news.append((text, about))
