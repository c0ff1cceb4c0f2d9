"""The game as a whole: keys, reports and target presses in; packets, lamps and events out. No I/O."""

import math
from random import Random

from pydantic import ValidationError

from rcx import codes
from rcx.codes import Condition, Move
from rcxc.errors import UserError
from rcxhost.games.hammer import commands
from rcxhost.games.hammer.commands import GameCommand
from rcxhost.games.hammer.match import Match
from rcxhost.games.hammer.players import Life
from rcxhost.games.hammer.roster import HammerRoster, Mode, Role
from rcxhost.games.hammer.targets import new_sequence
from rcxhost.live.commands import Hand, Keys, Press, Steer
from rcxhost.live.events import EventLog
from rcxhost.live.problems import Problem, Problems
from rcxhost.live.protocol.classic import ClassicLink
from rcxhost.live.protocol.compact import CompactLink
from rcxhost.live.protocol.flow import Cue, Flow, Stage
from rcxhost.live.protocol.link import Orders
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.protocol.reports import read_report
from rcxhost.live.protocol.tally import Tally
from rcxhost.roster.linked import LinkTimings

REVIEW_SECONDS = 0.25
LAMP_TEST_SECONDS = 0.5  # For each lamp, and then for all together.

_NEWS = {
    Stage.WAITING: "the start is called off",
    Stage.GET_READY: "get ready",
    Stage.PLAY: "play",
    Stage.PAUSED: "paused",
    Stage.GAME_OVER: "game over",
}


def check_mode(roster: HammerRoster, mode: Mode, has_box: bool) -> Mode:
    """Refuses a mode that cannot be played."""
    if mode is Mode.SIMON:
        new_sequence(roster.simon, roster.game.targets)
        if not has_box:
            raise UserError("the memory game needs the targets", "give the control box's port with --dacta")
    return mode


def _diagnose(proxy: Proxy, condition: Condition) -> Problem | None:
    if condition is Condition.STUCK:
        part = "shield" if proxy.robot.role == Role.BUG else "bumper"
        cure = "free it" if part == "shield" else "back it away from what it touches, or free it"
        advice = f"{cure}. No new hits are counted until it opens"
        return Problem("stuck", proxy.name, f"the {part} of {proxy.name} is stuck closed", advice)
    if condition is Condition.JAMMED:
        advice = "free it, and check the rotation sensor on its axle"
        return Problem("jammed", proxy.name, f"the hammer of {proxy.name} does not rise", advice)
    return None


class Game:
    """Call `step` every 20 ms or so, and `link.next_packet` more often than that."""

    def __init__(self, roster: HammerRoster, random: Random, *, has_box: bool = True) -> None:
        self.roster = roster
        self.has_box = has_box
        self.box_is_connected = has_box
        self.mode = check_mode(roster, roster.game.mode, has_box)
        self.difficulty = roster.game.difficulty
        self.events = EventLog()
        self.proxies = [
            Proxy(robot, answers_calls=robot.role == Role.BUG)
            for robot in roster.robots
            if robot.role in roster.roles
        ]
        self.problems = Problems(self.proxies, self.events, _diagnose)
        self.flow = Flow(self.proxies, self._on_stage)
        self.hands = {
            p.name: Hand() for p in self.proxies if p.robot.role == Role.HAMMER or p.robot.is_player
        }
        self.operator_hand = Hand()
        self.operator_steers: Proxy | None = None
        self.matches = 0
        self.now = 0.0
        self._random = random
        self._tallies = {proxy: Tally() for proxy in self.proxies}
        self._reviewed_at = self._lamp_test_began = -math.inf
        self.match = self._new_match()
        protocol = ClassicLink if roster.is_classic else CompactLink
        self.link = protocol(self.proxies, roster.link, self._orders())

    @property
    def stage(self) -> Stage:
        return self.flow.stage

    @property
    def can_test_lamps(self) -> bool:
        return self.box_is_connected and self.stage.is_between_matches

    @property
    def lamps(self) -> set[int]:
        """The targets that should be lit."""
        if not self.box_is_connected:
            return set()
        count = self.roster.game.targets
        turn = (self.now - self._lamp_test_began) / LAMP_TEST_SECONDS
        if turn < count + 1:
            return {int(turn) + 1} if turn < count else set(range(1, count + 1))
        return self.match.targets.lamps if self.stage is Stage.PLAY else set()

    def step(self, now: float) -> None:
        if self.stage is Stage.PLAY:
            timeout = self.roster.difficulty[self.difficulty].target_seconds
            self.match.advance(now - self.now, timeout, self.box_is_connected)
        self.now = self.events.now = now
        if self.stage is Stage.PLAY and self.match.outcome:
            self.flow.step(now, Cue.END)
        self.flow.step(now)
        if not self.box_is_connected:
            self._lamp_test_began = -math.inf
        if now - self._reviewed_at >= REVIEW_SECONDS:
            self._reviewed_at = now
            self.problems.review(now)
        self._tell_link()

    def apply(self, command: GameCommand, now: float) -> None:
        """Raises `UserError` for what cannot be done."""
        self.step(now)
        match command:
            case Press(robot=name, keys=keys):
                self._press(name, keys)
            case commands.Choose(type=choice, robot=name):
                if (player := self.match.players.get(name)) is None:
                    raise UserError(f"{name} is not a player's robot")
                player.wants_to_respawn = choice == "respawn"
                player.wants_to_leave = choice == "leave"
            case commands.Control(type="lamp_test"):
                self._test_lamps()
            case commands.Control(type=button):
                self.flow.step(now, Cue[button.upper()])
            case Steer(robot=name, keys=keys):
                self.operator_steers = None if name is None else self.proxy(name)
                self.operator_hand.press(keys, now)
            case commands.SetDifficulty(difficulty=difficulty):
                self.difficulty = difficulty
                self.events.add("setting", f"the difficulty is {difficulty}")
            case commands.SetMode(mode=mode):
                self.require_break("the mode can be changed")
                self.mode = check_mode(self.roster, mode, self.has_box)
                self._prepare_match()
            case commands.SetPlayer(robot=name, is_player=is_player):
                self._set_player(self.proxy(name), is_player)
            case commands.SetTiming(name=name, value=value):
                self._set_timing(name, value)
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
        news = self._tallies[proxy].hear(report, self.stage)
        self.problems.hear_robot(proxy, news, now)
        proxy.hear(report, now)
        self.link.hear_report(proxy, report, now)
        if news.has_restarted and last_heard > -math.inf:
            self.events.add("restart", f"{proxy.name} has restarted, and rejoins", robot=proxy.name)
        if news.hits and proxy.robot.role == Role.BUG:
            self.match.stun(proxy.name, news.hits, since)
        elif news.hits:
            self.match.bump(proxy.name, news.hits)
        return proxy

    def press_target(self, target: int, now: float) -> None:
        if self.stage is Stage.PLAY:
            self.events.now = now
            self.match.hit_target(target, now)

    def proxy(self, name: str) -> Proxy:
        robot = self.roster.robot(name)
        for proxy in self.proxies:
            if proxy.robot is robot:
                return proxy
        raise UserError(f"{name} takes no orders from the PC")

    def require_break(self, what: str) -> None:
        if not self.stage.is_between_matches:
            raise UserError(f"{what} only between matches", "end this one first")

    def _new_match(self) -> Match:
        return Match(self.roster, self.mode, self.hands, self._random, self.events)

    def _prepare_match(self) -> None:
        """Before the first match, the display shows the coming one. After that, the last result stays."""
        if self.stage is Stage.WAITING:
            self.match = self._new_match()

    def _press(self, name: str, keys: Keys) -> None:
        if (hand := self.hands.get(name)) is None:
            raise UserError(f"{name} is not a player's robot")
        player = self.match.players.get(name)
        if player is not None and keys.action and not hand.keys.action:
            player.wants_to_respawn = True
        hand.press(keys, self.now)

    def _test_lamps(self) -> None:
        self.require_break("the lamps can be tested")
        if not self.box_is_connected:
            hint = "plug it in, with its stop button up" if self.has_box else "give its port with --dacta"
            raise UserError("the lamp test needs the control box", hint)
        self._lamp_test_began = self.now

    def _set_player(self, proxy: Proxy, is_player: bool) -> None:
        self.require_break("a bug can change hands")
        if proxy.robot.role != Role.BUG:
            raise UserError(f"{proxy.name} is a hammer, so it always has a player")
        if is_player:
            self.hands.setdefault(proxy.name, Hand())
        else:
            self.hands.pop(proxy.name, None)
        self._prepare_match()

    def _set_timing(self, name: str, value: int) -> None:
        if name not in LinkTimings.model_fields:
            raise UserError(f"'{name}' is not a timing", f"they are {', '.join(LinkTimings.model_fields)}")
        try:
            self.link.timings = LinkTimings.model_validate(self.link.timings.model_dump() | {name: value})
        except ValidationError as error:
            raise UserError(f"{name} cannot be {value}", error.errors()[0]["msg"].lower()) from None
        self.events.add("setting", f"{name} is {value}")

    def _on_stage(self, before: Stage) -> None:
        stage, match = self.stage, self.match
        if stage is Stage.GET_READY:
            self.matches += 1
            self.match = self._new_match()
            self._lamp_test_began = -math.inf
        for tally in self._tallies.values():
            tally.enter(stage, before)
        if stage in (Stage.GAME_OVER, Stage.FINAL):
            match.outcome = match.outcome or "ended"
        if stage is not Stage.FINAL:
            self.events.add("stage", _NEWS[stage], stage=stage, before=before)
            return
        silent = self.flow.missing
        in_doubt = [p for p in self.proxies if self._tallies[p].is_in_doubt and p not in silent]
        self.flow.missing = [proxy for proxy in self.proxies if proxy in silent or proxy in in_doubt]
        text = f"final score {match.score}"
        if silent:
            text += f", with no last report from {', '.join(proxy.name for proxy in silent)}"
        if in_doubt:
            names = ", ".join(proxy.name for proxy in in_doubt)
            text += f"; hits may be missing from {names}, after a restart or a start that was not confirmed"
        self.events.add("stage", text, stage=stage, before=before)

    def _tell_link(self) -> None:
        self.link.awaited = () if self.stage is Stage.FINAL else self.flow.missing
        orders = self._orders()
        if orders != self.link.orders:
            self.link.update(orders, self.now)
        for hammer in self.match.hammers:
            if self.stage is Stage.PLAY and orders.has_action(hammer.number):
                hammer.strike(self.now)

    def _orders(self) -> Orders:
        level = self.roster.difficulty[self.difficulty]
        operator = self.operator_steers.number if self.operator_steers else 0
        robots = {proxy.number: self._order(proxy) for proxy in self.proxies}
        return Orders(self.stage.phase, operator, level.bug_power, level.stun_seconds, robots)

    def _order(self, proxy: Proxy) -> int:
        if proxy is self.operator_steers:
            return self.operator_hand.order(self.now)
        player = self.match.players.get(proxy.name)
        if player is None:
            return codes.FREE if self.match.bugs_roam else Move.STOP
        if self.stage is Stage.PLAY and player.life is Life.ALIVE:
            return self.hands[proxy.name].order(self.now)
        return Move.STOP
