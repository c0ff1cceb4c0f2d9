"""Test a game's rules with pytest, with no robots and no waiting.

def test_a_count_scores():
    match = Match(MyRules, ["ada", "bob"])
    match.advance(10)
    match.count("ada")
    assert match["ada"].score == 1
"""

from collections.abc import Iterable
from typing import Generic, TypeVar

from rcxhost.games.kit.rules import TIME_IS_UP, Player, Rules

__all__ = ["Match"]

TICK = 0.02

_Rules = TypeVar("_Rules", bound=Rules)


class Match(Generic[_Rules]):
    """A match that has just begun. `settings` are keys of the game's section of a roster."""

    def __init__(
        self, rules: type[_Rules], names: Iterable[str], seconds: float | None = None, **settings: object
    ) -> None:
        self._players = {name: Player(name, rules.roles[0]) for name in names}
        self._limit = seconds or rules.time_limit
        self.rules = rules(list(self._players.values()), rules.Settings.model_validate(settings))
        self.rules.begin()

    def __getitem__(self, name: str) -> Player:
        return self._players[name]

    def count(self, name: str, counter: int = 0, times: int = 1) -> None:
        """As if that robot's program had called `link.count(counter)`."""
        for _ in range(times):
            self.rules.on_count(self[name], counter)

    def advance(self, seconds: float) -> None:
        """Play on for so long, or until the match is over."""
        end = min(self.rules.seconds + seconds, self._limit)
        while self.rules.seconds < end and not self.is_over:
            self.rules.seconds = min(self.rules.seconds + TICK, end)
            self.rules.on_tick()
        if self.rules.seconds >= self._limit:
            self.rules.end(TIME_IS_UP)

    @property
    def is_over(self) -> bool:
        return self.rules.outcome is not None

    @property
    def winner(self) -> str | None:
        winner = self.rules.winner()
        return winner.name if winner else None

    @property
    def said(self) -> list[str]:
        return [text for text, _ in self.rules.news]
