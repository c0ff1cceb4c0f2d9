"""Tells from a bug's shield, wheels and speaker when it is stunned. It never looks inside the brick."""

import math
from collections import deque
from collections.abc import Callable
from functools import partial

from rcxhost.games.hammer.sim.arena import Arena
from rcxhost.games.hammer.sim.bodies import Bug, Deed
from rcxhost.sim.brick.happenings import Ended, Sound
from rcxhost.sim.timeline import Timeline
from rcxhost.sim.world import Happening, Kind

CRY_SECONDS = 0.4  # The signs of a stun, by how soon after the blow each shows.
SHAKE_SECONDS = 0.9
STANDSTILL_SECONDS = 1.5
SHAKE_SPINS = 3
LEAST_STAND = 0.6


class StunWatcher:
    """A stun is a blow on the shield after which the bug shakes, or cries out, or stops in its tracks.

    Any one sign will do: the operator can override the wheels, and a builder may change the others.
    """

    def __init__(self, body: Bug, arena: Arena, timeline: Timeline, roams: Callable[[], bool]) -> None:
        self.listeners: list[Callable[[float], None]] = []  # Given the time of the blow.
        self.is_stunned = False
        self._body = body
        self._timeline = timeline
        self._roams = roams
        self._hit_at = self._stunned_at = self._wheels_changed_at = -math.inf
        self._is_driven = False
        self._spins: deque[tuple[float, bool]] = deque(maxlen=SHAKE_SPINS)
        arena.observers.append(self._on_arena)
        body.brick.watch(self._on_brick)

    @property
    def seconds_since_stun(self) -> float:
        return self._timeline.now() - self._stunned_at

    def reset(self) -> None:
        """A bug that stays still gives no sign that its stun is over."""
        self.is_stunned, self._stunned_at, self._hit_at = False, -math.inf, -math.inf

    def _on_arena(self, happening: Happening) -> None:
        if happening.robot != self._body.name:
            return
        if happening.kind is Deed.SHIELD and happening.time - self._stunned_at > STANDSTILL_SECONDS:
            self._hit_at = happening.time
            self._spins.clear()
            if self._is_driven and not self.is_stunned and self._roams():
                self._timeline.call_later(STANDSTILL_SECONDS, partial(self._check_standstill, happening.time))
        elif happening.kind is Kind.WHEELS:
            self._on_wheels(happening.time)

    def _on_wheels(self, now: float) -> None:
        left, right = self._body.wheels
        if not self._is_driven and (left or right) and now - self._wheels_changed_at > LEAST_STAND:
            self.is_stunned = self.is_stunned and now - self._stunned_at < STANDSTILL_SECONDS
        if self._is_driven or left or right:
            self._is_driven, self._wheels_changed_at = bool(left or right), now
        if left * right < 0 and (not self._spins or self._spins[-1][1] != (left > 0)):
            self._spins.append((now, left > 0))
            if len(self._spins) == SHAKE_SPINS and now - self._hit_at < SHAKE_SECONDS:
                self._confirm(self._hit_at)

    def _on_brick(self, happening: object) -> None:
        if isinstance(happening, Ended):
            self.reset()
        elif isinstance(happening, Sound) and self._body.brick.is_running:
            if happening.time - self._hit_at < CRY_SECONDS:
                self._confirm(self._hit_at)
            elif self._body.shield_closed:
                self._confirm(happening.time)  # It closed before the game began.

    def _check_standstill(self, hit_at: float) -> None:
        has_stood = not self._is_driven and self._timeline.now() - self._wheels_changed_at > LEAST_STAND
        if has_stood and hit_at == self._hit_at and self._roams():
            self._confirm(hit_at)

    def _confirm(self, hit_at: float) -> None:
        if hit_at - self._stunned_at > STANDSTILL_SECONDS:
            self.is_stunned, self._stunned_at = True, hit_at
            for listener in self.listeners:
                listener(hit_at)
