"""Measurements of one match, from the simulated bodies and motors and from the PC's score."""

import math
from collections.abc import Sequence
from functools import partial
from statistics import fmean

from rcx.codes import Move
from rcxhost.games.hammer.players import Life
from rcxhost.games.hammer.sim.bodies import Deed
from rcxhost.games.hammer.sim.rig import SimulatedRig
from rcxhost.live.events import Event
from rcxhost.live.protocol.flow import Stage
from rcxhost.sim.world import Happening, Kind

SAMPLE_PERIOD = 0.1
STUCK_WITHIN = 0.05  # Metres. A bug that stays this near one place is stuck.


def wheel_ways(move: int) -> tuple[int, int]:
    """How the left and the right wheel should turn: -1, 0 or 1."""
    left, right = divmod(move, 3)
    return left - 1, right - 1


def summary(name: str, seconds: Sequence[float]) -> dict[str, float]:
    ordered = sorted(seconds) or [0.0]
    return {
        name: round(1000 * fmean(ordered), 1),
        f"{name}_count": len(seconds),
        f"{name}_p95": round(1000 * ordered[math.ceil(0.95 * len(ordered)) - 1], 1),
    }


class Meters:
    """They start afresh whenever the game gets ready."""

    def __init__(self, rig: SimulatedRig) -> None:
        self._rig = rig
        self._bugs = {name: rig.table.bug(name) for name in rig.stuns}
        self._robots = {name: rig.game.roster.robot(name) for name in rig.stuns}
        self._reset()
        rig.arena.observers.append(self._on_arena)
        rig.game.events.listeners.append(self._on_event)
        rig.timeline.every(SAMPLE_PERIOD, self._sample)
        for name, watcher in rig.stuns.items():
            watcher.listeners.append(partial(self._on_stun, name))

    def _reset(self) -> None:
        self.key_to_motor: list[float] = []
        self.dark_to_turn: list[float] = []
        self.stuns: dict[str, list[float]] = {name: [] for name in self._bugs}
        self.longest_stuck = 0.0
        self._scores: dict[str, list[float]] = {name: [] for name in self._bugs}
        self._keys: dict[str, list[tuple[float, tuple[int, int]]]] = {}  # Not yet obeyed.
        self._driven: set[str] = set()
        self._darks: dict[str, Happening] = {}  # Not yet turned from.
        self._anchors: dict[str, tuple[float, tuple[float, float]]] = {}
        self._samples = self._samples_on_black = 0

    @property
    def hit_to_score(self) -> list[float]:
        """Each stun, until the first time after it that this bug moved the score."""
        delays = []
        for name, stuns in self.stuns.items():
            scores = iter(self._scores[name])
            score = -math.inf
            for stun in stuns:
                while score < stun:
                    score = next(scores, math.inf)
                if score < math.inf:
                    delays.append(score - stun)
        return delays

    @property
    def black_share(self) -> float:
        """Of the bugs' time in play, how much with either sensor over black."""
        return self._samples_on_black / max(self._samples, 1)

    def note_move(self, robot: str, move: Move) -> None:
        """A player's keys now ask for another move."""
        if self._rig.game.match.players[robot].life is Life.ALIVE and robot not in self._bugs:
            now = self._rig.timeline.now()
            self._keys.setdefault(robot, []).append((now, wheel_ways(move)))
            self._check_keys(robot, now)

    def _on_stun(self, name: str, hit_at: float) -> None:
        self._darks.pop(name, None)
        if self._rig.game.stage.counts_hits:
            self.stuns[name].append(hit_at)

    def _on_event(self, event: Event) -> None:
        if event.kind == "stun":
            self._scores[event.data["robot"]].append(event.time)
        elif event.kind == "life":
            self._keys.pop(event.data["robot"], None)
        elif event.kind == "stage":
            self._keys.clear()
            self._darks.clear()
            if event.data["stage"] is Stage.GET_READY:
                self._reset()

    def _on_arena(self, happening: Happening) -> None:
        name = happening.robot
        if happening.kind is Kind.WHEELS:
            if any(self._rig.arena.robots[name].wheels):
                self._driven.add(name)
            self._check_keys(name, happening.time)
            if name in self._darks and self._steers_away(self._darks[name]):
                self.dark_to_turn.append(happening.time - self._darks.pop(name).time)
        elif happening.kind is Deed.DARK and self._is_roaming(name):
            # A bug that is turning already has nothing to react to.
            is_turning = self._steers_away(happening) or all(self._bugs[name].on_black)
            if not is_turning:
                self._darks.setdefault(name, happening)

    def _check_keys(self, robot: str, now: float) -> None:
        # Wheels that have never turned do not obey a stop; they only happen to agree with it.
        if robot not in self._driven or not (waiting := self._keys.get(robot)):
            return
        ways = tuple((level > 0) - (level < 0) for level in self._rig.arena.robots[robot].wheels)
        obeyed = max((place for place, (_, wanted) in enumerate(waiting, 1) if wanted == ways), default=0)
        self.key_to_motor += [now - changed_at for changed_at, _ in waiting[:obeyed]]
        del waiting[:obeyed]

    def _steers_away(self, dark: Happening) -> bool:
        left, right = self._bugs[dark.robot].wheels
        return left > right if dark.detail == "left" else right > left

    def _is_roaming(self, name: str) -> bool:
        return (
            name in self._bugs
            and self._rig.roams(self._robots[name])
            and not self._rig.stuns[name].is_stunned
        )

    def _sample(self) -> None:
        if self._rig.game.stage is not Stage.PLAY:
            self._anchors.clear()
            return
        now = self._rig.timeline.now()
        for name, bug in self._bugs.items():
            is_on_black, place = any(bug.on_black), bug.pose[:2]
            self._samples += 1
            self._samples_on_black += is_on_black
            if not is_on_black:
                self._darks.pop(name, None)  # It only grazed the edge.
            since, anchor = self._anchors.get(name, (now, (math.inf, 0.0)))
            if math.dist(place, anchor) > STUCK_WITHIN or not self._is_roaming(name):
                self._anchors[name] = (now, place)
            else:
                self.longest_stuck = max(self.longest_stuck, now - since)
