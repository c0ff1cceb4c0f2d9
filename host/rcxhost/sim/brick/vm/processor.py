"""Runs a virtual machine in slices of the timeline. Its own time is whole microseconds."""

import math
from abc import ABC, abstractmethod
from typing import Protocol

from rcxc.artifact import SourceMap
from rcxhost.sim.brick.vm.idling import Idler
from rcxhost.sim.timeline import Timeline, Worker

SECOND = 1_000_000
MILLISECOND = 1_000
NEVER = 1 << 61


class Input(Protocol):
    def refresh(self, microseconds: int) -> bool: ...


class Processor(ABC):
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._worker = Worker(self._work)
        self.origin = 0  # When the brick was switched on.
        self.now = self._present()
        self.limit = self.now  # The slice ends here.
        self.is_executing = False
        self.bytecodes = 0
        self.wakes: list[int] = []
        self.source_map = SourceMap()
        self.notes: list[int] = []  # For the blanks in the next failure's detail.
        self.idler = Idler(self)
        self._last_torn = 0

    @abstractmethod
    def execute(self) -> None:
        """Run until `limit`, and call the idler's `review` at its `place`."""

    @abstractmethod
    def rest(self) -> bool:
        """If all tasks sleep, move on to the first that wakes, or to `limit`. Says whether one can run."""

    @abstractmethod
    def next_due(self) -> int:
        """When there is next something to run."""

    @abstractmethod
    def forget_code(self) -> None:
        """The program or its source map has changed."""

    @abstractmethod
    def place(self) -> object: ...

    @abstractmethod
    def control(self) -> object: ...

    @abstractmethod
    def data(self) -> list[list[int]]: ...

    def restart_clock(self, moment: float) -> None:
        self.origin = round(moment * SECOND)

    def clock(self, tick: int) -> int:
        """Whole ticks since the brick was switched on, for the program to read."""
        idler = self.idler
        if not 0 < idler.finest_tick <= tick:
            idler.finest_tick = tick
        return (idler.time() - self.origin) // tick

    def is_torn(self, period: int, window: int) -> bool:
        """Whether this reading of a clock misses the carry that comes once in each period.

        On a brick that takes rare bad luck. Here it is the first reading within `window` of the carry.
        """
        self.idler.disturb()
        carries, since = divmod(self.now - self.origin, period)
        is_torn = since < window and carries not in (0, self._last_torn)
        if is_torn:
            self._last_torn = carries
        return is_torn

    def tick_after(self, count: int, tick: int) -> int:
        """When the clock will have ticked `count` more times."""
        return self.now - (self.now - self.origin) % tick + count * tick

    def consult(self, source: Input) -> None:
        """The program is about to read an input."""
        self.idler.inputs.add(source)
        if source.refresh(self.now):
            self.idler.disturb()

    def act(self) -> None:
        """The program has acted on the world, which gets its turn."""
        self.idler.disturb()
        self.limit = 0

    def before_change(self, source: object) -> None:
        idler = self.idler
        if (idler.passes or idler.place is not None) and source in idler.inputs:
            self.interrupt()

    def interrupt(self) -> None:
        """Bring the machine up to the present, so that its state may be read or changed from outside."""
        if not self.is_executing:
            present = self._present()
            self.idler.wake(present)
            self._run_to(present)
            self._timeline.employ(self._worker, self.now / SECOND)

    def _present(self) -> int:
        return round(self._timeline.now() * SECOND)

    def _run_to(self, limit: int) -> None:
        self.limit = limit
        self.is_executing = True
        try:
            self.execute()
        finally:
            self.is_executing = False

    def _work(self, horizon: float) -> float:
        idler = self.idler
        limit = self.limit = round(horizon * SECOND) + 1
        if idler.passes:
            idler.wake(self._present())
        elif self.now >= idler.next_look and self.rest():
            idler.look()
        self._run_to(limit)
        due = idler.dozes_until if idler.passes else self.next_due()
        return due / SECOND if due < NEVER // 2 else math.inf
