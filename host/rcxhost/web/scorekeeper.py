"""Takes each match's result from the game into the high scores. The file is used on a thread of its own."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from rcxc.errors import UserError
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.page.leagues import league_of
from rcxhost.games.hammer.roster import Difficulty, Mode
from rcxhost.live.events import Event
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.session import Session
from rcxhost.web.scores import Entry, HighScores, League, clean_name

SHOWN = 10


class Scorekeeper:
    def __init__(self, session: Session[Game], path: Path, tell: Callable[[str], None]) -> None:
        self.view: dict[str, Any] = {
            "match": 0,
            "league": None,
            "best": [],
            "latest": [],
            "earlier": [],
            "warning": None,
        }
        self._session = session
        self._scores = HighScores(path, lambda text: tell(f"warning: {text}"))
        self._worker = ThreadPoolExecutor(1, "scores")
        self._difficulties: set[str] = set()  # Of the match that is on.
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
        elif (coming := (stage, self._league(state, state["display"]["difficulty"]))) != self._followed:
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

    def _on_event(self, event: Event) -> None:
        state = self._session.snapshot()
        display = state["display"]
        if event.kind == "stage" and display["stage"] == Stage.GET_READY:
            self._difficulties = set()
        elif event.data.get("points"):
            self._difficulties.add(display["difficulty"])
        elif event.kind == "stage" and display["stage"] == Stage.FINAL:
            easiest = next((d for d in Difficulty if d in self._difficulties), display["difficulty"])
            league, menu = self._league(state, easiest), self._league(state, display["difficulty"])
            entries = [
                Entry(uuid4().hex, "", player["robot"], player["score"], time.time(), league)
                for player in display["players"]
                if player["score"] > 0 and league.mode != Mode.FREE
            ]
            with suppress(RuntimeError):  # The page has closed before the game.
                self._worker.submit(self._record, display["match"], league, entries, menu)

    def _league(self, state: dict[str, Any], difficulty: str) -> League:
        """Of the match that is on, or of the next: the mode and the players change only between them."""
        return league_of(
            self._session.game.roster,
            Mode(state["display"]["next_mode"]),
            Difficulty(difficulty),
            steered=state["display"]["steerable"],
            has_box=state["operator"]["box"] is not None,
            is_simulated=self._session.is_simulated,
        )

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
            "warning": self._scores.warning,
        }


def _rows(ranking: Sequence[Entry]) -> list[dict[str, Any]]:
    return [
        {"id": entry.id, "place": place, "name": entry.name, "robot": entry.robot, "score": entry.score}
        for place, entry in enumerate(ranking, 1)
    ]
