"""The pages and the high scores of a game that is made of `Rules`."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rcxhost.games.kit.director import KitDirector
from rcxhost.live.commands import BaseCommand, Press, command_parser
from rcxhost.live.session import Session
from rcxhost.web.game_site import GameSite
from rcxhost.web.scorekeeper import Scorekeeper
from rcxhost.web.scores import League
from rcxhost.web.server import Client
from rcxhost.web.server.site import Message

_parse_command = command_parser(Press)


class KitScores(Scorekeeper):
    def _coming_league(self, state: dict[str, Any]) -> League:
        roster, steered = self._session.game.roster, state["display"]["steerable"]
        unusual = sorted(roster.settings.model_dump(mode="json", exclude_defaults=True).items())
        rules = ", ".join(f"{key} = {json.dumps(value)}" for key, value in unusual)
        kinds = Counter(f"{'steered ' * (robot.name in steered)}{robot.role}" for robot in roster.robots)
        line_up = ", ".join(f"{count} {kind}{'s' * (count > 1)}" for kind, count in sorted(kinds.items()))
        return League(roster.rules.mode, "", roster.game.seconds, self._session.is_simulated, rules, line_up)

    def _is_ranked(self, league: League) -> bool:
        return not self._session.snapshot()["display"]["has_failed"]


class KitSite(GameSite):
    public_events = ("stage", "news")

    def __init__(self, scores_path: Path, session: Session[KitDirector], tell: Callable[[str], None]) -> None:
        super().__init__(session, KitScores(session, scores_path, tell), tell)
        self.files = session.game.roster.page or self.files

    def greet(self, client: Client) -> Message:
        rules = self._session.game.roster.rules
        return super().greet(client) | {"title": rules.title, "aim": rules.aim, "action": rules.action}

    def _parse(self, message: Message) -> BaseCommand:
        return _parse_command(message)
