"""Takes each match's result from the game into the high scores. The file is used on a thread of its own."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from rcxc.errors import UserError
from rcxhost.game.events import Event
from rcxhost.game.flow import Stage
from rcxhost.game.session import Session
from rcxhost.roster import Difficulty, Mode
from rcxhost.web.scores import Entry, HighScores, League, clean_name

SHOWN = 10


class Scorekeeper:
    def __init__(self, session: Session, path: Path, tell: Callable[[str], None]) -> None:
        self.view: dict[str, Any] = {"match": 0, "league": None, "best": [], "latest": [], "warning": None}
        self._session = session
        self._scores = HighScores(path, lambda text: tell(f"warning: {text}"))
        self._worker = ThreadPoolExecutor(1, "scores")
        self._difficulties: set[str] = set()  # Of the match that is on.
        self._coming: tuple[int, League] | None = None
        self._match = 0
        self._latest: dict[str, Entry] = {}
        self._ranking: list[Entry] = []
        session.subscribe(self._on_event)

    def close(self) -> None:
        self._worker.shutdown()
        if self._scores.warning and self._ranking:
            self._scores.ranking(self._ranking[0].league)  # The last chance for scores that are unsaved.

    def follow_settings(self) -> None:
        """Before a match, the list to beat is shown."""
        display = self._session.snapshot()["display"]
        coming = display["match"], self._league(display, display["difficulty"])
        if display["stage"] == Stage.WAITING and coming != self._coming:
            self._coming = coming
            self._worker.submit(self._record, *coming, [])

    def name(self, entry_id: str, text: str) -> None:
        """Only the latest match's scores can be named, and each only once."""
        name = clean_name(text)
        if (entry := self._latest.get(entry_id)) is None or entry.name:
            raise UserError("that score is not waiting for a name")
        self._latest[entry_id] = entry = entry._replace(name=name)
        self._worker.submit(self._change, self._scores.keep, entry)

    def remove(self, entry_id: str) -> None:
        if (entry := next((entry for entry in self._ranking if entry.id == entry_id), None)) is None:
            raise UserError("that score is not on the list")
        self._ranking = [other for other in self._ranking if other is not entry]
        self._latest.pop(entry_id, None)
        self._worker.submit(self._change, self._scores.remove, entry)

    def _on_event(self, event: Event) -> None:
        display = self._session.snapshot()["display"]
        if event.kind == "stage" and display["stage"] == Stage.GET_READY:
            self._difficulties = set()
        elif event.data.get("points"):
            self._difficulties.add(display["difficulty"])
        elif event.kind == "stage" and display["stage"] == Stage.FINAL:
            easiest = next((d for d in Difficulty if d in self._difficulties), display["difficulty"])
            league = self._league(display, str(easiest))
            entries = [
                Entry(uuid4().hex, "", player["robot"], player["score"], time.time(), league)
                for player in display["players"]
                if player["score"] > 0 and league.mode != Mode.FREE
            ]
            with suppress(RuntimeError):  # The page has closed before the game.
                self._worker.submit(self._record, display["match"], league, entries)

    def _league(self, display: dict[str, Any], difficulty: str) -> League:
        return League(display["mode"], difficulty, display["time_limit"] or 0, self._session.is_simulated)

    def _record(self, match: int, league: League, entries: list[Entry]) -> None:
        for entry in entries:
            self._scores.keep(entry)
        self._match, self._latest = match, {entry.id: entry for entry in entries}
        self._publish(league)

    def _change(self, change: Callable[[Entry], None], entry: Entry) -> None:
        change(entry)
        self._publish(entry.league)

    def _publish(self, league: League) -> None:
        self._ranking = self._scores.ranking(league)
        rows = [
            {"id": entry.id, "place": place, "name": entry.name, "robot": entry.robot, "score": entry.score}
            for place, entry in enumerate(self._ranking, 1)
        ]
        self.view = {
            "match": self._match,
            "league": league._asdict(),
            "best": rows[:SHOWN],
            "latest": [row for row in rows if row["id"] in self._latest],
            "warning": self._scores.warning,
        }
