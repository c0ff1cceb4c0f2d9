"""Takes each match's result from the game into the high scores. The file is used on a thread of its own."""

import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from rcxc.errors import UserError
from rcxhost.live.events import Event
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.session import Session
from rcxhost.names import clean_name
from rcxhost.web.scores import Entry, HighScores, League
from rcxhost.web.scores_csv import as_csv

SHOWN = 10


class Scorekeeper(ABC):
    def __init__(self, session: Session[Any], path: Path, tell: Callable[[str], None]) -> None:
        self.view: dict[str, Any] = {
            "match": 0,
            "league": None,
            "best": [],
            "latest": [],
            "earlier": [],
            "teams": [],
            "warning": None,
        }
        self._session = session
        self._scores = HighScores(path, lambda text: tell(f"warning: {text}"))
        self._worker = ThreadPoolExecutor(1, "scores")
        self._followed: tuple[Stage, League] | None = None
        self._menu_at_end: League | None = None
        self._shown: League | None = None
        self._match = 0
        self._latest: dict[str, Entry] = {}
        self._listed: dict[str, Entry] = {}
        session.subscribe(self._on_event)

    def close(self) -> None:
        self._worker.shutdown()
        if self._scores.warning and self._shown:
            self._scores.ranking(self._shown)  # The last chance for scores that are unsaved.

    def follow_settings(self) -> None:
        """Between matches, the list to beat is that of the menu."""
        state = self._session.snapshot()
        stage = Stage(state["display"]["stage"])
        if not stage.is_between_matches:
            self._followed = None
        elif (coming := (stage, self._coming_league(state))) != self._followed:
            self._followed = coming
            self._worker.submit(self._follow, *coming)

    def name(self, entry_id: str, text: str) -> None:
        """Only the latest match's scores can be named, and each only once. A repeat does nothing."""
        name = clean_name(text)
        if (entry := self._latest.get(entry_id)) is None or entry.name not in ("", name):
            raise UserError("that score is not waiting for a name")
        if not entry.name:
            self._latest[entry_id] = entry = entry._replace(name=name)
            self._worker.submit(self._change, self._scores.keep, entry)

    def remove(self, entry_id: str) -> None:
        if (entry := self._listed.pop(entry_id, None)) is None:
            raise UserError("that score is not on the list")
        self._latest.pop(entry_id, None)
        self._worker.submit(self._change, self._scores.remove, entry)

    def export(self) -> Future[str]:
        """All lists, as CSV."""
        return self._worker.submit(lambda: as_csv(self._scores.everything()))

    @abstractmethod
    def _coming_league(self, state: dict[str, Any]) -> League:
        """That of a match under the settings in this snapshot."""

    def _played_league(self, state: dict[str, Any]) -> League:
        """That of the match which has just ended."""
        return self._coming_league(state)

    def _is_ranked(self, league: League) -> bool:
        return True

    def _on_event(self, event: Event) -> None:
        state = self._session.snapshot()
        display = state["display"]
        if event.kind == "stage" and display["stage"] == Stage.FINAL:
            league, menu = self._played_league(state), self._coming_league(state)
            entries = [
                Entry(uuid4().hex, "", player["robot"], player["score"], time.time(), league, player["team"])
                for player in display["players"]
                if player["score"] > 0 and player["robot"] in display["steerable"] and self._is_ranked(league)
            ]
            with suppress(RuntimeError):  # The page has closed before the game.
                self._worker.submit(self._record, display["match"], league, entries, menu)

    def _record(self, match: int, league: League, entries: list[Entry], menu: League) -> None:
        for entry in entries:
            self._scores.keep(entry)
        self._match, self._latest = match, {entry.id: entry for entry in entries}
        self._menu_at_end = menu
        self._publish(league)

    def _follow(self, stage: Stage, menu: League) -> None:
        """A result stays beside its own list, which may be an easier one, until the menu changes."""
        if stage is Stage.WAITING or menu != self._menu_at_end:
            self._menu_at_end = None
            self._publish(menu)

    def _change(self, change: Callable[[Entry], None], entry: Entry) -> None:
        change(entry)
        self._publish(self._shown or entry.league)

    def _publish(self, league: League) -> None:
        ranking = self._scores.ranking(league)
        latest = dict(self._latest)
        played = next((entry.league for entry in latest.values()), league)
        of_latest = ranking if played == league else self._scores.ranking(played)
        # Scores of format 1 count as won under the default rules, but may have been won under these.
        usual = self._scores.ranking(league._replace(rules="")) if league.rules else []
        earlier = [entry for entry in usual if not entry.league.line_up]
        self._shown, self._listed = league, {entry.id: entry for entry in (*ranking, *earlier)}
        self.view = {
            "match": self._match,
            "league": league._asdict(),
            "best": _rows(ranking[:SHOWN]),
            "latest": [row for row in _rows(of_latest) if row["id"] in latest],
            "earlier": _rows(earlier[:SHOWN]),
            "teams": _team_totals(ranking),
            "warning": self._scores.warning,
        }


def _rows(ranking: Sequence[Entry]) -> list[dict[str, Any]]:
    return [
        {"id": entry.id, "place": place, "name": entry.name, "robot": entry.robot, "score": entry.score}
        | ({"team": entry.team} if entry.team else {})
        for place, entry in enumerate(ranking, 1)
    ]


def _team_totals(ranking: Sequence[Entry]) -> list[dict[str, Any]]:
    totals: Counter[str] = Counter()
    for entry in ranking:
        totals[entry.team] += entry.score
    return [{"team": team, "score": score} for team, score in totals.most_common() if team][:SHOWN]
