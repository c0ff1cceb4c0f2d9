"""A game with no bricks: robots on paper answer at once, so that rules and schedules can be tested alone."""

from dataclasses import replace
from random import Random

from rcx import codes
from rcx.codes import Condition, Phase
from rcxhost.games.hammer.commands import parse_command
from rcxhost.games.hammer.game import Game
from rcxhost.games.hammer.roster import Role
from rcxhost.games.registry import load_roster
from rcxhost.link.packets import air_time
from rcxhost.stock import stock_folder

TICK = 0.01


def stock_roster(hammers=1, bugs=3, players=(), **game):
    roster = load_roster(stock_folder() / "game.toml")
    hammer, bug = roster.robots[:2]
    robots = [replace(hammer, name="hammer" + (str(n) if n > 1 else "")) for n in range(1, hammers + 1)]
    robots += [replace(bug, name=f"bug{n}", is_player=f"bug{n}" in players) for n in range(1, bugs + 1)]
    robots = tuple(replace(robot, number=number) for number, robot in enumerate(robots, 1))
    return replace(roster, robots=robots, game=type(roster.game)(**game))


class PaperRobot:
    def __init__(self, robot):
        self.number, self.is_bug = robot.number, robot.role == Role.BUG
        self.condition = Condition.FINE
        self.phase, self.order, self.life, self.is_on = Phase.ALONE, None, 0, True
        self.restart()

    def restart(self):
        self.hits, self.restarted, self.news, self.life = codes.FIRST_HIT_COUNT, True, False, self.life + 1

    def hit(self, count=1):
        self.hits, self.news = (self.hits + count) % codes.HIT_COUNTS, self.is_bug

    def take(self, body):
        code, own = body[1], body[1] - codes.first_code(self.number)
        if len(body) > 2:
            self.order = body[1 + self.number]
        elif 0 <= own < codes.ORDERS:
            self.order = own
        if codes.PHASE <= code < codes.OPERATOR and self.phase != code - codes.PHASE:
            self.phase = Phase(code - codes.PHASE)
            if self.phase is Phase.RESET:
                self.restart()
        self.restarted = self.restarted and own != codes.ACKNOWLEDGE
        if own != codes.REQUEST and not (code == codes.CALL and self.news):
            return None
        self.news = False
        status = codes.NUMBER_UNIT * (self.number - 1) + codes.PHASE_UNIT * self.phase + self.restarted
        return bytes([codes.REPORTS[0], status, self.hits, codes.LIFE_UNIT * self.life + self.condition])


class PaperGame:
    def __init__(self, roster=None, has_box=True):
        roster = roster or stock_roster()
        self.game = Game(roster, Random(1), has_box=has_box)
        self.robots = {robot.name: PaperRobot(robot) for robot in roster.robots}
        self.now, self.sent, self.events, self.reply_delay = 0.0, [], [], 0.01
        self.game.events.listeners.append(self.events.append)
        self.loss_of_replies, self._chance = 0.0, Random(1)
        self._replies = []

    def do(self, type, **fields):
        self.game.apply(parse_command({"type": type, **fields}), self.now)

    def keys(self, robot="hammer", **keys):
        self.do("press", robot=robot, keys=keys)

    def start(self):
        self.do("start")
        self.run(3.2)
        assert self.game.stage == "play"
        self.run(1)
        self.sent.clear()
        return self

    def run(self, seconds):
        for _ in range(round(seconds / TICK)):
            self.now += TICK
            self.game.step(self.now)
            if self._replies and self.now >= self._replies[0][0]:
                self._deliver()
            if (packet := self.game.link.next_packet(self.now)) is not None:
                self.sent.append((self.now, packet.body))
                due = self.now + air_time(len(packet.body)) + self.reply_delay
                replies = [robot.take(packet.body) for robot in self.robots.values() if robot.is_on]
                self._replies = [(due, reply) for reply in replies if reply and self._is_heard()]

    def _is_heard(self):
        return self._chance.random() >= self.loss_of_replies

    def _deliver(self):
        replies, self._replies = self._replies, []
        self.game.link.hear_bytes(13, self.now)
        if len(replies) == 1:
            self.game.hear(replies[0][1], self.now)
