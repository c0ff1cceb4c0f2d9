"""What the hammer game adds to the pages of any game."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from rcxhost.games.hammer import commands
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.page.leagues import league_of
from rcxhost.games.hammer.roster import Difficulty, Mode
from rcxhost.games.hammer.view import shown_role
from rcxhost.live.commands import BaseCommand, Press
from rcxhost.live.events import Event
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.session import Session
from rcxhost.web.game_site import GameSite
from rcxhost.web.scorekeeper import Scorekeeper
from rcxhost.web.scores import League
from rcxhost.web.server import Client
from rcxhost.web.server.site import Message


class HammerScores(Scorekeeper):
    """A match whose difficulty was changed counts at the easiest in which points were won."""

    def __init__(self, session: Session[Game], path: Path, tell: Callable[[str], None]) -> None:
        self._difficulties: set[str] = set()  # Of the match that is on.
        super().__init__(session, path, tell)

    def _on_event(self, event: Event) -> None:
        display = self._session.snapshot()["display"]
        if event.kind == "stage" and display["stage"] == Stage.GET_READY:
            self._difficulties = set()
        elif event.data.get("points"):
            self._difficulties.add(display["difficulty"])
        super()._on_event(event)

    def _coming_league(self, state: dict[str, Any]) -> League:
        """The mode and the players change only between matches."""
        return league_of(
            self._session.game.roster,
            Mode(state["display"]["next_mode"]),
            Difficulty(state["display"]["difficulty"]),
            steered=state["display"]["steerable"],
            has_box=state["operator"]["box"] is not None,
            is_simulated=self._session.is_simulated,
        )

    def _played_league(self, state: dict[str, Any]) -> League:
        easiest = next((d for d in Difficulty if d in self._difficulties), state["display"]["difficulty"])
        return self._coming_league(state | {"display": state["display"] | {"difficulty": easiest}})

    def _is_ranked(self, league: League) -> bool:
        return league.mode != Mode.FREE


class HammerSite(GameSite):
    files = Path(__file__).parent / "static"
    public_events = ("stage", "target", "stun", "bump", "life", "tone", "your_turn")
    players_commands = (Press, commands.Choose)

    def __init__(self, session: Session[Game], scores_path: Path, tell: Callable[[str], None]) -> None:
        super().__init__(session, HammerScores(session, scores_path, tell), tell)

    def greet(self, client: Client) -> Message:
        roster = self._session.game.roster
        return super().greet(client) | {
            "title": "Hammer and Bugs",
            "robots": [{"name": robot.name, "role": shown_role(robot.role)} for robot in roster.robots],
            "targets": roster.game.targets,
            "points": roster.points.model_dump(),
        }

    def _parse(self, message: Message) -> BaseCommand:
        return commands.parse_command(message)
