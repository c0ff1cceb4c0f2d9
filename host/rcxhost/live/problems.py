"""What is wrong just now, and what the operator can do about it.

Advice must be safe to follow even if the diagnosis is wrong, and a problem stands until a reply disproves it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rcx.codes import Condition, Phase
from rcxc.formats.opcodes import TOGGLE, Op
from rcxhost.link.packets import reply_opcode
from rcxhost.live.events import EventLog
from rcxhost.live.protocol.hearing import Hearing
from rcxhost.live.protocol.proxy import Proxy
from rcxhost.live.protocol.tally import News

LASTING = 2.0  # Seconds that a robot must report a condition before it is a fault.
REMEMBERED = 20.0  # Seconds that a twin or a stranger stays a problem after the last sign of it.
_ERASING = (Op.DELETE_FIRMWARE, reply_opcode(Op.DELETE_FIRMWARE) & ~TOGGLE)

# A wider problem is shown in place of these, which are not mended by that.
_UNHEARD = ("silent", "twins", "poor_link")
_HIDES = {"silence": _UNHEARD, "towers": ("tower", "silence", *_UNHEARD)}
_LAPSING = ("erased", "unknown_robot")  # Nothing shows that these are mended, so they go without a word.


class Problem(NamedTuple):
    kind: str
    robot: str | None
    message: str
    advice: str


class Problems:
    def __init__(
        self,
        proxies: Sequence[Proxy],
        events: EventLog,
        diagnose: Callable[[Proxy, Condition], Problem | None],
    ) -> None:
        self._diagnose = diagnose
        self.current: list[Problem] = []
        self.hardware: list[Problem] = []  # Whoever holds the towers and the box keeps this up to date.
        self._proxies = proxies
        self._events = events
        self._hearing = Hearing(proxies)
        self._told: dict[tuple[str, str | None], Problem] = {}
        self._stopped: dict[str, Problem] = {}
        self._started_again: set[str] = set()
        self._conditions: dict[Proxy, Condition] = {}
        self._twin_heard_at: dict[Proxy, float] = {}
        self._erased_at = self._stray_at = -math.inf
        self._stray_number = 0

    def hear_robot(self, proxy: Proxy, news: News, now: float) -> None:
        """Call it before the proxy is told of the report."""
        self._hearing.hear(proxy, now)
        if proxy.name in self._started_again:
            self._stopped.pop(proxy.name, None)
        if news.is_twin:
            self._twin_heard_at[proxy] = now

    def hear_stranger(self, body: bytes, now: float) -> None:
        if body[0] & ~TOGGLE in _ERASING:
            self._erased_at = now

    def hear_unknown_robot(self, number: int, now: float) -> None:
        self._stray_number, self._stray_at = number, now

    def note_program_fault(self, robot: str, cause: str, hint: str) -> None:
        """Only the simulator can see these."""
        advice = "mend the line and save the file, or press Flash between matches to run it again"
        cause += f" ({hint})" if hint else ""
        self._stopped[robot] = Problem("program_fault", robot, f"{robot} has stopped: {cause}", advice)
        self._started_again.discard(robot)

    def note_program_start(self, robot: str) -> None:
        self._started_again.add(robot)
        if all(proxy.name != robot for proxy in self._proxies):
            self._stopped.pop(robot, None)  # A guest never replies.

    def has_stopped(self, proxy: Proxy) -> bool:
        return proxy.name in self._stopped

    def review(self, now: float) -> None:
        """Logs each problem once as it comes, and once as it goes."""
        self._hearing.review([proxy for proxy in self._proxies if not self.has_stopped(proxy)])
        found = [*self.hardware, *self._stopped.values(), *self._link_problems()]
        found += [*self._strangers(now), *self._robot_problems()]
        hidden = {kind for problem in found for kind in _HIDES.get(problem.kind, ())}
        standing = {(problem.kind, problem.robot): problem for problem in found}
        for key in [key for key in self._told if key not in standing]:
            gone = self._told.pop(key)
            is_replaced = gone.kind == "silent" and gone.robot in self._stopped
            if gone.kind not in (*hidden, *_LAPSING) and not is_replaced:
                self._events.add("mended", f"no longer: {gone.message}", problem=gone.kind)
        self.current = [problem for problem in standing.values() if problem.kind not in hidden]
        for problem in self.current:
            if self._told.get(key := (problem.kind, problem.robot)) != problem:
                self._told[key] = problem
                self._events.add("problem", f"{problem.message}: {problem.advice}", problem=problem.kind)

    def _link_problems(self) -> Iterator[Problem]:
        if self._hearing.is_silent:
            advice = (
                "shade the tower from sunlight and aim it at the field, and see that the robots are running. "
                "Leave them on: they may still obey, and they keep their hits until they are heard"
            )
            yield Problem("silence", None, "no robot answers", advice)
        if self._hearing.is_poor:
            advice = "move the tower closer, set it to long range, and shut out sunlight and other towers"
            yield Problem("poor_link", None, "many requests go unanswered", advice)
        for proxy in self._proxies:
            has_twin = proxy.heard_at - self._twin_heard_at.get(proxy, -math.inf) < REMEMBERED
            if has_twin or proxy in self._hearing.garbled:
                message = f"two robots seem to carry number {proxy.number}, which is {proxy.name}'s"
                advice = "take one out of the tower's view, and flash it with its own number between matches"
                yield Problem("twins", proxy.name, message, advice)
            if proxy in self._hearing.silent and not self.has_stopped(proxy):
                advice = (
                    "bring it into the tower's view, and shade the tower. "
                    "If it is off or has stopped, press On and Run. "
                    "If it runs, leave it on until the match is over, or it forgets its hits. "
                    "A brick that buzzed and shows a number has stopped at that line of its program. "
                    "One that will not run has lost its firmware: flash a spare between matches"
                )
                yield Problem("silent", proxy.name, f"{proxy.name} does not answer", advice)

    def _strangers(self, now: float) -> Iterator[Problem]:
        if now - self._erased_at < REMEMBERED:
            advice = (
                "another tower may be flashing nearby. Screen it off, and flash the robot that went quiet"
            )
            yield Problem("erased", None, "a brick has been told to erase its firmware", advice)
        if now - self._stray_at < REMEMBERED:
            message = f"a robot reports as number {self._stray_number}, which is not in the roster"
            yield Problem("unknown_robot", None, message, "switch it off, or flash it as one of the roster's")

    def _robot_problems(self) -> Iterator[Problem]:
        for proxy in self._proxies:
            if (problem := self._diagnose(proxy, self._lasting_condition(proxy))) is not None:
                yield problem

    def _lasting_condition(self, proxy: Proxy) -> Condition:
        """A robot that has just been reset or restarted says that it is fine before it has looked."""
        report = proxy.report
        has_looked = report is not None and not report.restarted and report.phase is not Phase.RESET
        if proxy.heard_at - proxy.condition_since >= LASTING:
            self._conditions[proxy] = proxy.condition
        elif has_looked and proxy.condition in (Condition.FINE, Condition.STUNNED):
            self._conditions[proxy] = Condition.FINE
        return self._conditions.get(proxy, Condition.FINE)
