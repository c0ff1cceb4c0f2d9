"""What is wrong just now, and what the operator can do about it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rcx.codes import Condition
from rcxc.backends.stock.opcodes import TOGGLE, Op
from rcxhost.game.events import EventLog
from rcxhost.game.proxy import Proxy
from rcxhost.link.packets import reply_opcode
from rcxhost.roster import Role

MISSES_WHEN_GONE = 5
MISSES_ON_A_POOR_LINK = 10
POOR_QUALITY = 0.65
LASTING = 2.0  # Seconds that a robot must report a condition before it is a fault.
REMEMBERED = 20.0  # Seconds that a twin or a stranger stays a problem after the last sign of it.
_ERASING = (Op.DELETE_FIRMWARE, reply_opcode(Op.DELETE_FIRMWARE) & ~TOGGLE)

# A wider problem takes the place of these, which are not mended by that.
_UNHEARD = ("silent", "twins", "poor_link")
_HIDES = {"silence": _UNHEARD, "towers": ("tower", "silence", *_UNHEARD)}


class Problem(NamedTuple):
    kind: str
    robot: str | None
    message: str
    advice: str


class Problems:
    def __init__(self, proxies: Sequence[Proxy], events: EventLog) -> None:
        self.current: list[Problem] = []
        self.hardware: list[Problem] = []  # Whoever holds the towers and the box keeps this up to date.
        self._proxies = proxies
        self._events = events
        self._erased_at = self._stray_at = -math.inf
        self._stray_number = 0

    def hear_stranger(self, body: bytes, now: float) -> None:
        if body[0] & ~TOGGLE in _ERASING:
            self._erased_at = now

    def hear_unknown_robot(self, number: int, now: float) -> None:
        self._stray_number, self._stray_at = number, now

    def review(self, now: float) -> None:
        """Logs each problem as it comes and as it goes."""
        found = [*self.hardware, *self._find(now)]
        before, after = {p[:2] for p in self.current}, {p[:2] for p in found}
        hidden = {kind for problem in found for kind in _HIDES.get(problem.kind, ())}
        for problem in self.current:
            if problem[:2] not in after and problem.kind not in hidden:
                self._events.add("mended", f"no longer: {problem.message}", problem=problem.kind)
        for problem in found:
            if problem[:2] not in before:
                self._events.add("problem", f"{problem.message}: {problem.advice}", problem=problem.kind)
        self.current = found

    def _find(self, now: float) -> Iterator[Problem]:
        if not any(problem.kind == "towers" for problem in self.hardware):
            yield from self._link_problems(now)
        if now - self._erased_at < REMEMBERED:
            advice = (
                "another tower may be flashing nearby. Screen it off, and flash the robot that went quiet"
            )
            yield Problem("erased", None, "a brick has been told to erase its firmware", advice)
        if now - self._stray_at < REMEMBERED:
            message = f"a robot reports as number {self._stray_number}, which is not in the roster"
            yield Problem("unknown_robot", None, message, "switch it off, or flash it as one of the roster's")
        for proxy in self._proxies:
            if proxy.heard_at - proxy.condition_since < LASTING:
                continue
            if proxy.condition is Condition.STUCK:
                part = "shield" if proxy.robot.role is Role.BUG else "bumper"
                cure = "free it" if part == "shield" else "back it away from what it touches, or free it"
                advice = f"{cure}. No new hits are counted until it opens"
                yield Problem("stuck", proxy.name, f"the {part} of {proxy.name} is stuck closed", advice)
            elif proxy.condition is Condition.JAMMED:
                advice = "free it, and check the rotation sensor on its axle"
                yield Problem("jammed", proxy.name, f"the hammer of {proxy.name} does not rise", advice)

    def _link_problems(self, now: float) -> Iterator[Problem]:
        present = [proxy for proxy in self._proxies if proxy.misses < MISSES_WHEN_GONE]
        quality = sum(proxy.quality for proxy in present) / len(present) if present else 1.0
        is_poor = quality < POOR_QUALITY
        if len(self._proxies) > 1 and all(p.misses - p.garbles >= 2 for p in self._proxies):
            advice = (
                "shade the tower from sunlight and aim it at the field, and see that the robots are running. "
                "They may still obey, and they keep their hits until they are heard"
            )
            yield Problem("silence", None, "no robot answers", advice)
            return
        if is_poor:
            advice = "move the tower closer, set it to long range, and shut out sunlight and other towers"
            yield Problem("poor_link", None, "many requests go unanswered", advice)
        for proxy in self._proxies:
            is_gone = proxy.misses >= (MISSES_ON_A_POOR_LINK if is_poor else MISSES_WHEN_GONE)
            if (is_gone and 2 * proxy.garbles > proxy.misses) or now - proxy.twin_heard_at < REMEMBERED:
                message = f"two robots seem to carry number {proxy.number}, which is {proxy.name}'s"
                yield Problem(
                    "twins", proxy.name, message, "switch one off, and flash it with its own number"
                )
            elif is_gone:
                advice = (
                    "bring it into the tower's view, switch it off and on, and press Run; it then rejoins. "
                    "If it will not run, it has lost its firmware: flash a spare between matches"
                )
                yield Problem("silent", proxy.name, f"{proxy.name} does not answer", advice)
