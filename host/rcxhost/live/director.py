"""Runs matches over the counting protocol: keys and reports in, packets and events out. No I/O.

It keeps the stages, the exact counts, the problems and the operator's steering. A subclass adds the rules.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from pydantic import ValidationError

from rcx import codes
from rcx.codes import Condition
from rcxc.errors import UserError
from rcxhost.live.commands import BaseCommand, Control, Hand, Keys, Press, SetTeam, SetTiming, Steer
from rcxhost.live.events import EventLog
from rcxhost.live.problems import Problem, Problems
from rcxhost.live.protocol.classic import ClassicLink
from rcxhost.live.protocol.compact import CompactLink
from rcxhost.live.protocol.flow import Cue, Flow, Stage
from rcxhost.live.protocol.link import Link, Orders
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.protocol.reports import read_report
from rcxhost.live.protocol.tally import Tally
from rcxhost.names import clean_name
from rcxhost.roster.linked import LinkedRoster, LinkTimings

REVIEW_SECONDS = 0.25

_NEWS = {
    Stage.WAITING: "the start is called off",
    Stage.GET_READY: "get ready",
    Stage.PLAY: "play",
    Stage.PAUSED: "paused",
    Stage.GAME_OVER: "game over",
}


class Director(ABC):
    """Call `step` every 20 ms or so, and `link.next_packet` more often than that."""

    def __init__(self, roster: LinkedRoster, proxies: Sequence[Proxy], steered: Iterable[str]) -> None:
        """`steered` names the robots that players steer."""
        self.roster = roster
        self.proxies = proxies
        self.events = EventLog()
        self.problems = Problems(proxies, self.events, self._diagnose)
        self.flow = Flow(proxies, self._on_stage)
        self.hands = {name: Hand() for name in steered}
        self.teams = {robot.name: robot.team for robot in roster.robots}  # For the next match.
        self.teams_in_match = dict(self.teams)
        self.operator_hand = Hand()
        self.operator_steers: Proxy | None = None
        self.matches = 0
        self.now = 0.0
        self._tallies = {proxy: [Tally() for _ in range(codes.COUNTERS)] for proxy in proxies}
        self._reviewed_at = -math.inf

    @cached_property
    def link(self) -> Link:
        """Made on first use, since its first orders come from the subclass."""
        protocol = ClassicLink if self.roster.is_classic else CompactLink
        return protocol(self.proxies, self.roster.link, self._orders())

    @property
    def stage(self) -> Stage:
        return self.flow.stage

    def step(self, now: float) -> None:
        is_over = self.stage is Stage.PLAY and self._advance(now - self.now)
        self.now = self.events.now = now
        if is_over:
            self.flow.step(now, Cue.END)
        self.flow.step(now)
        if now - self._reviewed_at >= REVIEW_SECONDS:
            self._reviewed_at = now
            self.problems.review(now)
        self._tell_link()

    def apply(self, command: BaseCommand, now: float) -> None:
        """Raises `UserError` for what cannot be done."""
        self.step(now)
        self._carry_out(command)
        self._tell_link()

    def hear(self, body: bytes, now: float) -> Proxy | None:
        """Take in a packet, and say which robot sent it."""
        self.events.now = now
        if (report := read_report(body)) is None:
            self.problems.hear_stranger(body, now)
            return None
        proxy = next((proxy for proxy in self.proxies if proxy.number == report.number), None)
        if proxy is None:
            self.problems.hear_unknown_robot(report.number, now)
            return None
        last_heard = proxy.heard_at
        since = now if self.link.is_prompt_answer(proxy) else last_heard
        counted = [
            tally.hear(report._replace(hits=count), self.stage)
            for tally, count in zip(self._tallies[proxy], (report.hits, *report.more_counts), strict=False)
        ]
        news = counted[0]
        self.problems.hear_robot(proxy, news, now)
        proxy.hear(report, now)
        self.link.hear_report(proxy, report, now)
        if news.has_restarted and last_heard > -math.inf:
            self.events.add("restart", f"{proxy.name} has restarted, and rejoins", robot=proxy.name)
        for counter, each in enumerate(counted):
            if each.hits:
                self._count_hits(proxy, counter, each.hits, since)
        return proxy

    def proxy(self, name: str) -> Proxy:
        robot = self.roster.robot(name)
        for proxy in self.proxies:
            if proxy.robot is robot:
                return proxy
        raise UserError(f"{name} takes no orders from the PC")

    def require_break(self, what: str) -> None:
        if not self.stage.is_between_matches:
            raise UserError(f"{what} only between matches", "end this one first")

    @abstractmethod
    def _enter(self, stage: Stage) -> None:
        """A stage has begun. `GET_READY` begins a new match."""

    @abstractmethod
    def _advance(self, seconds: float) -> bool:
        """So much more time has been played. Says whether the match is over."""

    @abstractmethod
    def _count_hits(self, proxy: Proxy, counter: int, hits: int, since: float) -> None:
        """New hits of this match, each told once. They came at `since` or later."""

    @abstractmethod
    def _order(self, proxy: Proxy) -> int:
        """What the robot should do now: a player's `Hand.order`, a `Move`, or `codes.FREE` to roam."""

    @abstractmethod
    def _result(self) -> str:
        """The match's last line in the log."""

    def _power_and_stun(self) -> tuple[int, int]:
        """For the robots that roam: percent, and seconds."""
        return codes.USUAL_POWER, codes.USUAL_STUN

    def _commands(self) -> dict[int, int]:
        """The game's own, for each robot's number. A game has them always, or never."""
        return {}

    def _diagnose(self, proxy: Proxy, condition: Condition) -> Problem | None:
        """What it means, if anything, that a robot keeps reporting this condition."""
        return None

    def _carry_out(self, command: BaseCommand) -> None:
        match command:
            case Press(robot=name, keys=keys):
                self._press(name, keys)
            case Control(type=button):
                self.flow.step(self.now, Cue[button.upper()])
            case Steer(robot=name, keys=keys):
                self.operator_steers = None if name is None else self.proxy(name)
                self.operator_hand.press(keys, self.now)
            case SetTiming(name=name, value=value):
                self._set_timing(name, value)
            case SetTeam(robot=name, team=team):
                self.require_break("a team can be changed")
                self.teams[self.proxy(name).name] = clean_name(team) if team.strip() else ""
                if self.stage is Stage.WAITING:
                    self.teams_in_match = dict(self.teams)

    def _press(self, name: str, keys: Keys) -> None:
        if (hand := self.hands.get(name)) is None:
            raise UserError(f"{name} is not a player's robot")
        hand.press(keys, self.now)

    def _set_timing(self, name: str, value: int) -> None:
        if name not in LinkTimings.model_fields:
            raise UserError(f"'{name}' is not a timing", f"they are {', '.join(LinkTimings.model_fields)}")
        try:
            self.link.timings = LinkTimings.model_validate(self.link.timings.model_dump() | {name: value})
        except ValidationError as error:
            raise UserError(f"{name} cannot be {value}", error.errors()[0]["msg"].lower()) from None
        self.events.add("setting", f"{name} is {value}")

    def _on_stage(self, before: Stage) -> None:
        stage = self.stage
        self.matches += stage is Stage.GET_READY
        if stage is Stage.GET_READY:
            self.teams_in_match = dict(self.teams)
        self._enter(stage)
        for tally in chain.from_iterable(self._tallies.values()):
            tally.enter(stage, before)
        if stage is not Stage.FINAL:
            self.events.add("stage", _NEWS[stage], stage=stage, before=before)
            return
        silent = self.flow.missing
        in_doubt = [
            p for p in self.proxies if any(t.is_in_doubt for t in self._tallies[p]) and p not in silent
        ]
        self.flow.missing = [proxy for proxy in self.proxies if proxy in silent or proxy in in_doubt]
        text = self._result()
        if silent:
            text += f", with no last report from {', '.join(proxy.name for proxy in silent)}"
        if in_doubt:
            names = ", ".join(proxy.name for proxy in in_doubt)
            text += f"; hits may be missing from {names}, after a restart or a start that was not confirmed"
        self.events.add("stage", text, stage=stage, before=before)

    def _tell_link(self) -> None:
        self.link.awaited = () if self.stage is Stage.FINAL else self.flow.missing
        if (orders := self._orders()) != self.link.orders:
            self.link.update(orders, self.now)

    def _orders(self) -> Orders:
        steered = self.operator_steers
        robots = {
            proxy.number: self.operator_hand.order(self.now) if proxy is steered else self._order(proxy)
            for proxy in self.proxies
        }
        return Orders(
            self.stage.phase,
            steered.number if steered else 0,
            *self._power_and_stun(),
            robots,
            self._commands(),
        )
