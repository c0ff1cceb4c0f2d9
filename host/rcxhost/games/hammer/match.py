"""The rules of one match: time, points and health."""

from collections.abc import Collection, Sequence
from random import Random

from rcxhost.games.hammer.players import Life, Player
from rcxhost.games.hammer.roster import BUGS, HammerRoster, Mode
from rcxhost.games.hammer.targets import MovingLight, Simon
from rcxhost.live.events import EventLog

BLOW_SECONDS = 0.8  # A hit this soon after a hammer's key was down may be that hammer's.
BLIND_FACTOR = 2  # A hammer with over so many times the fruitless swings of another is swinging blindly.


class Match:
    def __init__(
        self, roster: HammerRoster, mode: Mode, steered: Collection[str], random: Random, events: EventLog
    ) -> None:
        self.mode = mode
        self.players = {
            robot.name: Player(robot, roster.game, events) for robot in roster.robots if robot.name in steered
        }
        self.hammers = [player for player in self.players.values() if player.is_hammer]
        self.seconds = 0.0
        self.time_limit = roster.game.seconds if mode is Mode.TIMED else None
        self.health_counts = mode is Mode.TIMED or (mode is Mode.SIMON and roster.simon.health_counts)
        self.bugs_roam = mode is not Mode.SIMON or roster.simon.bugs_roam
        self.points = roster.points
        if mode is Mode.SIMON:
            self.points = roster.points.model_copy(update={"bug": 0, "bump": 0})
        self.score = 0  # Of all hammers together.
        self.target_hits = self.bumps = 0
        self.bug_hits = {robot.name: 0 for robot in roster.robots if robot.role in BUGS}
        self.outcome: str | None = None
        self.targets = (
            Simon(roster.simon, roster.game.targets, random, events)
            if mode is Mode.SIMON
            else MovingLight(roster.game.targets, random)
        )
        self._roster = roster
        self._events = events

    def advance(self, seconds: float, target_timeout: float, has_targets: bool) -> None:
        self.seconds += seconds
        if has_targets:
            self.targets.advance(seconds, target_timeout)
        for player in self.players.values():
            player.advance(seconds)
        if self.time_limit is not None and self.seconds >= self.time_limit:
            self.seconds, self.outcome = self.time_limit, "time"
        elif self.hammers and all(hammer.is_gone for hammer in self.hammers):
            self.outcome = "health" if any(h.life is Life.OUT for h in self.hammers) else "players left"
        else:
            self.outcome = self.targets.outcome

    def hit_target(self, target: int, now: float) -> None:
        if self.targets.press(target):
            self.target_hits += 1
            shares = self._award(self.points.target, since=now)
            self._events.add("target", f"target {target} is hit", target=target, points=shares)

    def stun(self, bug: str, count: int, since: float) -> None:
        """The bug was hit `count` times, at `since` or later."""
        self.bug_hits[bug] += count
        shares = self._award(count * self.points.bug, since)
        self._events.add("stun", f"{bug} is stunned", robot=bug, count=count, points=shares)

    def bump(self, hammer: str, count: int) -> None:
        player = self.players[hammer]
        if player.life is not Life.ALIVE:
            return
        self.bumps += count
        if self.health_counts:
            player.health = max(0, player.health - count * self._roster.game.bump_damage)
        rivals = [rival for rival in self.players.values() if not rival.is_hammer and not rival.is_gone]
        shares = _share(count * self.points.bump, rivals)
        self._events.add("bump", robot=hammer, count=count, points=shares)

    def _award(self, points: int, since: float) -> dict[str, int]:
        """Neither a bug nor a target can tell who hit it, so the points go to those who may have."""
        if not points:
            return {}
        self.score += points
        latest_first = sorted(self.hammers, key=lambda hammer: -hammer.struck_at)
        strikers = [hammer for hammer in latest_first if hammer.struck_at >= since - BLOW_SECONDS]
        if not strikers:
            return _share(points, [hammer for hammer in latest_first if not hammer.is_gone] or latest_first)
        fewest = max(1, min(hammer.swings for hammer in strikers))
        aimers = [hammer for hammer in strikers if hammer.swings <= BLIND_FACTOR * fewest]
        if len(aimers) == 1:
            aimers[0].swings = 0
        return _share(points, aimers)


def _share(points: int, players: Sequence[Player]) -> dict[str, int]:
    """Evenly; what does not divide goes to the first."""
    shares = {}
    for place, player in enumerate(players if points else ()):
        shares[player.name] = points // len(players) + (place < points % len(players))
        player.score += shares[player.name]
    return shares
