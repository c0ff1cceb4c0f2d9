"""One player's part in a match: score, health, and the way from death to a respawn or to leaving."""

import math
from enum import IntEnum, StrEnum, auto

from rcx.statemachine import STAY, MachineBuilder, State
from rcxhost.games.hammer.roster import GameSettings, Role
from rcxhost.live.events import EventLog
from rcxhost.roster import Robot

SWING_SECONDS = 0.6  # A key that stays down swings the hammer this often.


class Life(StrEnum):
    ALIVE = "alive"
    DEAD = "dead"
    CHOOSING = "choosing"  # Whether to respawn or to leave.
    OUT = "out"  # Of health, with no respawn.
    LEFT = "left"


class _Turn(IntEnum):
    DIED = auto()
    RESTED = auto()
    RESPAWN = auto()
    LEAVE = auto()


class Player:
    def __init__(self, robot: Robot, settings: GameSettings, events: EventLog) -> None:
        self.name = robot.name
        self.number = robot.number
        self.is_hammer = robot.role == Role.HAMMER
        self.settings = settings
        self.events = events
        self.score = 0
        self.health = settings.health
        self.life = Life.ALIVE
        self.dead_for = 0.0
        self.struck_at = self._swing_began = -math.inf
        self.swings = 0  # Since the last hit that was put down to this hammer alone.
        self.wants_to_respawn = self.wants_to_leave = False

        alive, dead, choosing = (
            _Alive(self, Life.ALIVE),
            _Dead(self, Life.DEAD),
            _Choosing(self, Life.CHOOSING),
        )
        out, left = _Step(self, Life.OUT), _Step(self, Life.LEFT)
        builder = MachineBuilder()
        for state in (alive, dead, choosing, out, left):
            builder.add_state(state)
        for state in (alive, dead, choosing):
            builder.add_transition(state, _Turn.LEAVE, left)
        builder.add_transition(alive, _Turn.DIED, dead if settings.respawn else out)
        builder.add_transition(dead, _Turn.RESTED, choosing).add_transition(choosing, _Turn.RESPAWN, alive)
        self._machine = builder.set_first(alive).build()
        self._machine.start()

    @property
    def is_gone(self) -> bool:
        return self.life in (Life.OUT, Life.LEFT)

    def strike(self, now: float) -> None:
        """The action key is down."""
        self.struck_at = now
        if now - self._swing_began >= SWING_SECONDS:
            self._swing_began = now
            self.swings += 1

    def advance(self, seconds: float) -> None:
        self.dead_for += seconds
        self._machine.step()


_NEWS = {
    Life.ALIVE: "{} is back",
    Life.DEAD: "{} is out of health, and dead for a while",
    Life.CHOOSING: "{} may respawn or leave",
    Life.OUT: "{} is out of health",
    Life.LEFT: "{} has left the match",
}


class _Step(State):
    def __init__(self, player: Player, life: Life) -> None:
        self.player = player
        self._life = life

    def setup(self) -> None:
        player = self.player
        player.dead_for, player.wants_to_respawn = 0.0, False
        if player.life is not self._life:
            player.life = self._life
            player.events.add(
                "life", _NEWS[self._life].format(player.name), robot=player.name, life=self._life
            )

    def condition(self) -> int:
        return _Turn.LEAVE if self.player.wants_to_leave else self.turn()

    def turn(self) -> int:
        return STAY


class _Alive(_Step):
    def setup(self) -> None:
        self.player.health = self.player.settings.health
        super().setup()

    def turn(self) -> int:
        return _Turn.DIED if self.player.health <= 0 else STAY


class _Dead(_Step):
    def turn(self) -> int:
        return _Turn.RESTED if self.player.dead_for >= self.player.settings.dead_seconds else STAY


class _Choosing(_Step):
    def turn(self) -> int:
        return _Turn.RESPAWN if self.player.wants_to_respawn else STAY
