"""A simulated player. It watches the field and the display, and all that it can do is press keys."""

import math
from collections.abc import Callable
from itertools import product

from rcx.codes import Move
from rcxhost.games.hammer.players import Life
from rcxhost.games.hammer.sim.bodies import REACH, Hammer
from rcxhost.games.hammer.sim.rig import SimulatedRig
from rcxhost.games.hammer.sim.steering import after, is_in_reach, lining_up, rank_moves
from rcxhost.games.hammer.targets import Simon
from rcxhost.live.commands import Keys, Press
from rcxhost.live.protocol.flow import Stage
from rcxhost.sim.world import Body, Pose
from rcxhost.sim.world.routes import Routes
from rcxhost.sim.world.shapes import Disc

SHORTEST_HOLD, LONGEST_HOLD = 0.25, 1.0
GLANCE = (0.03, 0.07)  # Seconds between looks. They vary, so keys keep no step with the link.
LAG = 0.16  # What a player learns to allow between a key and its effect.
BLOW_DELAY = 0.25
SWING_SECONDS = 0.75
STANDOFF = REACH + 0.05
CHASE_SECONDS = 8.0
STALL_SECONDS = 3.0  # With no headway for so long, it tries something else.

_KEYS = {
    (keys.move, keys.action): keys
    for forward, turn, action in product((-1, 0, 1), (-1, 0, 1), (False, True))
    for keys in [Keys(up=forward > 0, down=forward < 0, left=turn < 0, right=turn > 0, action=action)]
}


class Autopilot:
    def __init__(self, rig: SimulatedRig, name: str, on_move: Callable[[str, Move], None]) -> None:
        self._rig = rig
        self._name = name
        self._on_move = on_move
        self._body = rig.arena.robots[name]
        self._random = rig.timeline.random(f"autopilot {name}")
        self._targets = {target.number: Disc(*target[1:]) for target in rig.arena.targets}
        self._routes = Routes(rig.arena.plan, self._body.radius)
        self._keys = Keys()
        self._pressed_at = self._moved_at = self._struck_at = self._chase_ends = -math.inf
        self._anchor = (0.0, self._body.pose)
        self._escape: tuple[float, Disc] | None = None
        self._seen: list[int] = []  # The memory game's sequence.
        self._lit: int | None = None
        self._was_showing = False
        self._target_hits = 0
        rig.timeline.call_later(0, self._look)

    def _look(self) -> None:
        rig, now = self._rig, self._rig.timeline.now()
        rig.timeline.call_later(self._random.uniform(*GLANCE), self._look)
        player = rig.game.match.players.get(self._name)
        if player is None:
            return
        if rig.game.stage is not Stage.PLAY:
            self._anchor = (now, self._body.pose)
            if self._keys != Keys():
                self._press(Keys(), now)
            return
        self._watch_lamps()
        if now - self._pressed_at < SHORTEST_HOLD:
            return
        moves, action = self._decide(now)
        if player.life is Life.CHOOSING:
            action = not self._keys.action
        # Any change of keys is followed by the shortest hold, so the move's own change may have to come now.
        time_left = self._moved_at + LONGEST_HOLD - GLANCE[1] - now
        is_due = time_left < (SHORTEST_HOLD if action != self._keys.action else 0.0)
        move = next(move for move in moves if not is_due or move != self._keys.move)
        if (keys := _KEYS[move, action]) != self._keys:
            if move != self._keys.move:
                self._moved_at = now
                self._on_move(self._name, move)
            self._press(keys, now)

    def _press(self, keys: Keys, now: float) -> None:
        self._keys, self._pressed_at = keys, now
        self._rig.apply(Press(robot=self._name, keys=keys))

    def _watch_lamps(self) -> None:
        lit = next((number for number in self._targets if self._rig.arena.is_lit(number)), None)
        rules = self._rig.game.match.targets
        if isinstance(rules, Simon):
            is_showing = rules.view()["showing"]
            if is_showing and not self._was_showing:
                self._seen, self._lit = [], None
            self._was_showing = is_showing
            # The lamp of the last round's last hit goes out before the next round is shown.
            if is_showing and lit is not None and lit != self._lit:
                self._seen = [*self._seen, lit][-rules.view()["round"] :]
        self._lit = lit

    def _decide(self, now: float) -> tuple[list[Move], bool]:
        """Moves, the best first, and whether to strike."""
        body = self._body
        pose = after(body, body.pose, self._keys.move, LAG)
        goal, prey = self._aims(now)
        if any(is_in_reach(pose, thing) for thing in prey) and now - self._struck_at > SWING_SECONDS:
            self._struck_at = now
            return [Move.STOP, Move.BACK], True
        standoff = STANDOFF if isinstance(body, Hammer) else 0.0
        if escape := self._way_out(now):
            goal, standoff = escape, 0.0
        if waypoint := self._routes.waypoint(pose[:2], goal[:2], standoff + goal.radius):
            goal, standoff = Disc(*waypoint, 0.0), 0.0
        others = [self._disc(other) for other in self._rig.arena.robots.values() if other is not body]
        if not isinstance(body, Hammer):
            others = [other for other in others if other != goal]  # A bug scores by ramming.
        moves = rank_moves(body, pose, goal, standoff, [*others, *self._targets.values()])
        if goal in prey and (move := lining_up(body, pose, goal, self._keys.move)) is not None:
            moves.insert(0, move)
        return moves, False

    def _aims(self, now: float) -> tuple[Disc, list[Disc]]:
        """Where to go, and all that is worth a blow."""
        rig, match = self._rig, self._rig.game.match
        middle = Disc(self._rig.arena.floor.width / 2, self._rig.arena.floor.height / 2, 0.0)
        if not isinstance(self._body, Hammer):
            hammers = [self._disc(rig.arena.robots[hammer.name]) for hammer in match.hammers]
            return min(hammers, key=self._distance, default=middle), []
        if isinstance(match.targets, Simon):
            display = match.targets.view()
            if display["showing"] or display["repeated"] >= len(self._seen):
                return self._targets[self._seen[0]] if len(self._seen) > 1 else middle, []
            target = self._targets[self._seen[display["repeated"]]]
            return target, [target]
        bugs = [self._disc(rig.arena.robots[name]) for name, stun in rig.stuns.items() if not stun.is_stunned]
        lit = [] if self._lit is None else [self._targets[self._lit]]
        # After each target it goes for a bug, until one is stunned or the chase has gone on too long.
        if match.target_hits != self._target_hits:
            self._target_hits, self._chase_ends = match.target_hits, now + CHASE_SECONDS
        is_chasing = now < self._chase_ends and len(bugs) == len(rig.stuns)
        if not is_chasing:
            self._chase_ends = -math.inf
        return min(
            bugs if bugs and (is_chasing or not lit) else lit, key=self._distance, default=middle
        ), bugs + lit

    def _way_out(self, now: float) -> Disc | None:
        since, anchor = self._anchor
        if math.dist(anchor[:2], self._body.pose[:2]) > 0.15 or now - self._struck_at < SWING_SECONDS:
            self._anchor = (now, self._body.pose)
        elif now - since > STALL_SECONDS:
            place = Disc(
                self._random.uniform(0.3, self._rig.arena.floor.width - 0.3),
                self._random.uniform(0.3, self._rig.arena.floor.height - 0.3),
                0.0,
            )
            self._anchor, self._escape = (now, self._body.pose), (now + STALL_SECONDS / 2, place)
        return self._escape[1] if self._escape and now < self._escape[0] else None

    def _distance(self, thing: Disc) -> float:
        return math.dist(self._body.pose[:2], thing[:2])

    @staticmethod
    def _disc(body: Body) -> Disc:
        """Where it will be by the time of a blow."""
        pose: Pose = body.pose
        forwards = math.copysign(body.speed, sum(body.wheels))
        return Disc(*pose.offset(forwards * BLOW_DELAY), body.chassis.radius)
