"""The hammer game as a whole: keys, hits and target presses in; orders, lamps and events out."""

import math
from random import Random

from rcx import codes
from rcx.codes import Condition, Move
from rcxc.errors import UserError
from rcxhost.games.hammer import commands
from rcxhost.games.hammer.match import Match
from rcxhost.games.hammer.players import Life
from rcxhost.games.hammer.roster import BUGS, HammerRoster, Mode, Role
from rcxhost.games.hammer.targets import new_sequence
from rcxhost.live.commands import BaseCommand, Hand, Keys, SetPlayer
from rcxhost.live.director import Director
from rcxhost.live.problems import Problem
from rcxhost.live.protocol.flow import Stage
from rcxhost.live.protocol.proxy import Proxy

LAMP_TEST_SECONDS = 0.5  # For each lamp, and then for all together.


def check_mode(roster: HammerRoster, mode: Mode, has_box: bool) -> Mode:
    """Refuses a mode that cannot be played."""
    if mode is Mode.SIMON:
        new_sequence(roster.simon, roster.game.targets)
        if not has_box:
            raise UserError("the memory game needs the targets", "give the control box's port with --dacta")
    return mode


class Game(Director):
    roster: HammerRoster

    def __init__(self, roster: HammerRoster, random: Random, *, has_box: bool = True) -> None:
        robots = [robot for robot in roster.robots if robot.role in roster.roles]
        super().__init__(
            roster,
            [Proxy(robot, answers_calls=robot.role in BUGS) for robot in robots],
            [robot.name for robot in robots if robot.role == Role.HAMMER or robot.is_player],
        )
        self.has_box = self.box_is_connected = has_box
        self.mode = check_mode(roster, roster.game.mode, has_box)
        self.difficulty = roster.game.difficulty
        self._random = random
        self._lamp_test_began = -math.inf
        self.match = self._new_match()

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
        super().step(now)
        if not self.box_is_connected:
            self._lamp_test_began = -math.inf

    def press_target(self, target: int, now: float) -> None:
        if self.stage is Stage.PLAY:
            self.events.now = now
            self.match.hit_target(target, now)

    def _new_match(self) -> Match:
        return Match(self.roster, self.mode, self.hands, self._random, self.events)

    def _prepare_match(self) -> None:
        """Before the first match, the display shows the coming one. After that, the last result stays."""
        if self.stage is Stage.WAITING:
            self.match = self._new_match()

    def _press(self, name: str, keys: Keys) -> None:
        player = self.match.players.get(name)
        if player is not None and name in self.hands and keys.action and not self.hands[name].keys.action:
            player.wants_to_respawn = True
        super()._press(name, keys)

    def _test_lamps(self) -> None:
        self.require_break("the lamps can be tested")
        if not self.box_is_connected:
            hint = "plug it in, with its stop button up" if self.has_box else "give its port with --dacta"
            raise UserError("the lamp test needs the control box", hint)
        self._lamp_test_began = self.now

    def _set_player(self, proxy: Proxy, is_player: bool) -> None:
        self.require_break("a bug can change hands")
        if proxy.robot.role not in BUGS:
            raise UserError(f"{proxy.name} is a hammer, so it always has a player")
        if is_player:
            self.hands.setdefault(proxy.name, Hand())
        else:
            self.hands.pop(proxy.name, None)
        self._prepare_match()

    def _carry_out(self, command: BaseCommand) -> None:
        match command:
            case commands.Choose(type=choice, robot=name):
                if (player := self.match.players.get(name)) is None:
                    raise UserError(f"{name} is not a player's robot")
                player.wants_to_respawn = choice == "respawn"
                player.wants_to_leave = choice == "leave"
            case commands.LampTest():
                self._test_lamps()
            case commands.SetDifficulty(difficulty=difficulty):
                self.difficulty = difficulty
                self.events.add("setting", f"the difficulty is {difficulty}")
            case commands.SetMode(mode=mode):
                self.require_break("the mode can be changed")
                self.mode = check_mode(self.roster, mode, self.has_box)
                self._prepare_match()
            case SetPlayer(robot=name, is_player=is_player):
                self._set_player(self.proxy(name), is_player)
            case _:
                super()._carry_out(command)

    def _enter(self, stage: Stage) -> None:
        if stage is Stage.GET_READY:
            self.match = self._new_match()
            self._lamp_test_began = -math.inf
        elif stage in (Stage.GAME_OVER, Stage.FINAL):
            self.match.outcome = self.match.outcome or "ended"

    def _advance(self, seconds: float) -> bool:
        timeout = self.roster.difficulty[self.difficulty].target_seconds
        self.match.advance(seconds, timeout, self.box_is_connected)
        return self.match.outcome is not None

    def _count_hits(self, proxy: Proxy, counter: int, hits: int, since: float) -> None:
        if counter:
            return
        if proxy.robot.role in BUGS:
            self.match.stun(proxy.name, hits, since)
        else:
            self.match.bump(proxy.name, hits)

    def _result(self) -> str:
        return f"final score {self.match.score}"

    def _diagnose(self, proxy: Proxy, condition: Condition) -> Problem | None:
        if condition is Condition.STUCK:
            part = "shield" if proxy.robot.role in BUGS else "bumper"
            cure = "free it" if part == "shield" else "back it away from what it touches, or free it"
            advice = f"{cure}. No new hits are counted until it opens"
            return Problem("stuck", proxy.name, f"the {part} of {proxy.name} is stuck closed", advice)
        if condition is Condition.JAMMED:
            advice = "free it, and check the rotation sensor on its axle"
            return Problem("jammed", proxy.name, f"the hammer of {proxy.name} does not rise", advice)
        return None

    def _tell_link(self) -> None:
        super()._tell_link()
        for hammer in self.match.hammers:
            if self.stage is Stage.PLAY and self.link.orders.has_action(hammer.number):
                hammer.strike(self.now)

    def _power_and_stun(self) -> tuple[int, int]:
        level = self.roster.difficulty[self.difficulty]
        return level.bug_power, level.stun_seconds

    def _order(self, proxy: Proxy) -> int:
        player = self.match.players.get(proxy.name)
        if player is None:
            return codes.FREE if self.match.bugs_roam else Move.STOP
        if self.stage is Stage.PLAY and player.life is Life.ALIVE:
            return self.hands[proxy.name].order(self.now)
        return Move.STOP
