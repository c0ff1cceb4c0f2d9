"""Runs a game's `Rules` over the counting protocol."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rcx import codes
from rcx.codes import Move
from rcxc.errors import UserError
from rcxhost.games.blame import blame
from rcxhost.games.kit.definition import KitRoster
from rcxhost.games.kit.rules import TIME_IS_UP, Player, Rules
from rcxhost.live import views
from rcxhost.live.commands import BaseCommand, Hand, SetPlayer
from rcxhost.live.director import Director
from rcxhost.live.problems import Problem
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.rig import Rig

CALL_PERIOD = 0.25
SETTLING_SECONDS = 0.8


class KitDirector(Director):
    """An exception in the rules ends the match with no result. The next match may be tried all the same."""

    roster: KitRoster

    def __init__(self, roster: KitRoster) -> None:
        robots = [robot for robot in roster.robots if robot.role in roster.roles]
        if not robots:
            roles = " or ".join(f'"{role}"' for role in roster.roles)
            raise UserError(
                f"{roster.path} has no robot with role = {roles}", "name this game's roster, or none"
            )
        proxies = [Proxy(robot, answers_calls=True) for robot in robots]
        super().__init__(roster, proxies, [robot.name for robot in robots if robot.is_player])
        self.failure: UserError | None = None
        self.winner: Player | None = None
        self.shown: list[dict[str, Any]] = []  # The players, as the rules last left them without a fault.
        self._commands_given = {proxy.number: 0 for proxy in proxies}
        self._new_match()
        if self.failure:
            raise self.failure
        self.flow.settling, self.link.call_period = SETTLING_SECONDS, CALL_PERIOD

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """For any call of the rules. It passes on what they have decided."""
        try:
            yield
            self._take_decisions()
        except Exception as error:
            self.failure = self.failure or blame(self.roster.rules.mode, "in play", error)

    def _take_decisions(self) -> None:
        for proxy, player in self.players.items():
            if player.command not in range(codes.COMMANDS):
                raise ValueError(f"a command is from 0 to {codes.COMMANDS - 1}, and not {player.command!r}")
            self._commands_given[proxy.number] = int(player.command)
        self.shown = [_view_of(player) for player in self.players.values()]
        news, self.rules.news = self.rules.news, []
        for text, about in news:
            self.events.add("news", str(text), robot=about and about.name)

    def _new_match(self) -> None:
        self.failure = self.winner = None
        self.players = {p: Player(p.name, p.robot.role, p.name in self.hands) for p in self.proxies}
        self.rules = Rules((), None)
        with self.guarded():
            self.rules = self.roster.rules(list(self.players.values()), self.roster.settings)
            self.rules.begin()

    def _enter(self, stage: Stage) -> None:
        if stage is Stage.GET_READY:
            self._new_match()
        elif stage in (Stage.GAME_OVER, Stage.FINAL):
            self.rules.end("The game has failed" if self.failure else "The match was ended")
        if stage is Stage.FINAL and not self.failure:
            with self.guarded():
                winner = self.rules.winner()
                self.winner = self.players[self.proxy(winner.name)] if winner else None

    def _advance(self, seconds: float) -> bool:
        rules, limit = self.rules, self.roster.game.seconds
        rules.seconds = min(rules.seconds + seconds, limit)
        if not self.failure:
            with self.guarded():
                rules.on_tick()
        if rules.seconds >= limit:
            rules.end(TIME_IS_UP)
        return bool(rules.outcome or self.failure)

    def _count_hits(self, proxy: Proxy, counter: int, hits: int, since: float) -> None:
        for _ in range(0 if self.failure else hits):
            with self.guarded():
                self.rules.on_count(self.players[proxy], counter)

    def _order(self, proxy: Proxy) -> int:
        if self.players[proxy].is_out or self.failure:
            return Move.STOP
        if proxy.name not in self.hands:
            return codes.FREE
        return self.hands[proxy.name].order(self.now) if self.stage is Stage.PLAY else Move.STOP

    def _commands(self) -> dict[int, int]:
        """A reset clears a robot's command, so one that `begin` gives must come after that."""
        return {n: 0 if self.stage is Stage.GET_READY else given for n, given in self._commands_given.items()}

    def _result(self) -> str:
        return "no result" if self.failure else f"{self.winner.name} wins" if self.winner else "a draw"

    def _carry_out(self, command: BaseCommand) -> None:
        if not isinstance(command, SetPlayer):
            return super()._carry_out(command)
        self.require_break("a robot can change hands")
        name = self.proxy(command.robot).name
        if command.is_player:
            self.hands.setdefault(name, Hand())
        else:
            self.hands.pop(name, None)
        return self._new_match() if self.stage is Stage.WAITING else None


class KitRig(Rig[KitDirector]):
    def display_view(self) -> dict[str, Any]:
        game = self.game
        players: list[dict[str, Any]] = [
            player | {"team": game.teams_in_match[player["robot"]]} for player in game.shown
        ]
        return super().display_view() | {
            "mode": game.roster.rules.mode,
            "seconds": round(game.rules.seconds, 1),
            "time_limit": game.roster.game.seconds,
            "outcome": game.rules.outcome and str(game.rules.outcome),
            "has_failed": game.failure is not None,
            "winner": game.winner and game.winner.name,
            "players": players,
            "teams": views.team_scores(game, {player["robot"]: player["score"] for player in players}),
        }

    def _serve_hardware(self) -> Iterator[Problem]:
        yield from super()._serve_hardware()
        if failure := self.game.failure:
            yield Problem("game_fault", None, failure.message, failure.hint)


def _view_of(player: Player) -> dict[str, Any]:
    return {
        "robot": player.name,
        "role": player.role,
        "score": round(player.score),
        "status": str(player.status),
        "meter": None if player.meter is None else round(min(1.0, max(0.0, player.meter)), 3),
        "is_out": bool(player.is_out),
    }
