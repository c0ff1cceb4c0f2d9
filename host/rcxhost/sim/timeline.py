"""Simulated time: a queue of events, and the work that bricks do between them."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from random import Random

# How far one brick may run ahead of the others. They reach each other only by packets, which take longer.
LONGEST_SLICE = 0.01
# After a longer stall, a paced timeline carries on from where it is and does not race to catch up.
LONGEST_LAG = 0.25


class Appointment:
    """Something that is due to happen."""

    __slots__ = ("action",)

    def __init__(self, action: Callable[[], object]) -> None:
        self.action: Callable[[], object] | None = action

    def cancel(self) -> None:
        self.action = None


class Worker:
    """Work that goes on between events, such as a running program.

    `work(horizon)` may use the time up to `horizon`, during which no event is due, and says when it next
    has something to do. Unlike an event, it does not cut short the slices of other workers.
    """

    __slots__ = ("due", "work")

    def __init__(self, work: Callable[[float], float]) -> None:
        self.work = work
        self.due = math.inf


class Timeline:
    """A `Clock` whose `sleep` advances a simulated world. The seed fixes all that happens in it.

    With a `speed`, it takes no less than real time divided by that speed.
    """

    def __init__(self, seed: int = 0, speed: float | None = None) -> None:
        self.seed = seed
        self.speed = speed
        self.lead = 0.0  # How far its clock is ahead of the world's.
        self._now = 0.0
        self._order = count()
        self._events: list[tuple[float, int, Appointment]] = []
        self._workers: list[tuple[float, int, Worker]] = []
        self._tidy_beyond = 0
        self._posted: deque[Callable[[], object]] = deque()
        self._doorbell = threading.Event()
        self._pace: tuple[float, float, float] | None = None  # A speed, with a simulated and a real moment.

    def now(self) -> float:
        return self._now

    def sleep(self, seconds: float) -> None:
        self.run_until(self._now + seconds)

    def random(self, name: str) -> Random:
        """A stream of its own for each name, so that a new use of chance does not upset the others."""
        return Random(f"{self.seed}/{name}")

    def call_at(self, moment: float, action: Callable[[], object]) -> Appointment:
        appointment = Appointment(action)
        self._book(moment, appointment)
        return appointment

    def call_later(self, seconds: float, action: Callable[[], object]) -> Appointment:
        return self.call_at(self.now() + seconds, action)

    def every(self, period: float, action: Callable[[], object]) -> Appointment:
        """Call `action` after each period from now on, until cancelled."""
        if period <= 0:
            raise ValueError("the period must be positive")
        start, turns = self.now(), count(2)

        def repeat() -> None:
            self._book(start + next(turns) * period, appointment)
            action()

        appointment = self.call_at(start + period, repeat)
        return appointment

    def post(self, action: Callable[[], object]) -> None:
        """Have `action` called on the timeline's thread. No other method may be used from another thread."""
        self._posted.append(action)
        self._doorbell.set()

    def employ(self, worker: Worker, due: float) -> None:
        """Give the worker a slice at `due`, in place of any that it was waiting for."""
        if due != worker.due:
            worker.due = due
            if due < math.inf:
                heappush(self._workers, (due, next(self._order), worker))
                if len(self._workers) > self._tidy_beyond:
                    self._drop_replaced_slices()

    def run_until(self, deadline: float, done: Callable[[], object] | None = None) -> bool:
        """Advance to `deadline`, or only until `done()` holds after an event. Says whether it did."""
        events, workers, posted = self._events, self._workers, self._posted
        if done is not None and done():
            return True
        while True:
            has_event = events and events[0][0] <= deadline
            horizon = events[0][0] if has_event else deadline
            has_work = workers and workers[0][0] < horizon
            if posted:
                posted.popleft()()
            elif self.speed is not None and not self._keep_pace(workers[0][0] if has_work else horizon):
                continue
            elif has_work:
                due, _, worker = heappop(workers)
                if due == worker.due:
                    worker.due = math.inf
                    if due > self._now:
                        self._now = due
                    end = self._now + LONGEST_SLICE
                    self.employ(worker, worker.work(end if end < horizon else horizon))
                continue
            elif has_event:
                self._now, _, appointment = heappop(events)
                if appointment.action is not None:
                    appointment.action()
            else:
                self._now = max(self._now, deadline)
                return False
            if done is not None and done():
                return True

    def _book(self, moment: float, appointment: Appointment) -> None:
        heappush(self._events, (max(moment, self._now), next(self._order), appointment))

    def _drop_replaced_slices(self) -> None:
        """A brick that is woken early leaves its booking behind, which may be for weeks ahead."""
        current = {entry[2]: entry for entry in self._workers if entry[0] == entry[2].due}
        self._workers[:] = sorted(current.values())
        self._tidy_beyond = 2 * len(current) + 100

    def _keep_pace(self, moment: float) -> bool:
        """Wait until `moment` is due in real time. False if something was posted first."""
        speed, real_now = self.speed, time.perf_counter()
        if speed is None:
            return True
        # Time that was lost is not made up, and time that was gained with no speed set is not waited for.
        if (
            self._pace is None
            or self._pace[0] != speed
            or abs(self._real_time(self._now) - real_now) > LONGEST_LAG
        ):
            self._pace = (speed, self._now, real_now)
        delay = self._real_time(moment) - real_now
        if delay <= 0:
            return True
        # Windows cannot interrupt a wait, so none is long.
        self._doorbell.wait(min(delay, LONGEST_LAG))
        self._doorbell.clear()
        _, simulated, real = self._pace
        self._now = max(self._now, min(moment, simulated + (time.perf_counter() - real) * speed))
        return False

    def _real_time(self, moment: float) -> float:
        assert self._pace is not None
        speed, simulated, real = self._pace
        return real + (moment - simulated) / speed


class HeadStart(Timeline):
    """One brick's time. It runs alone until `join`, and from then on with the world's, but ahead of it."""

    def __init__(self, world: Timeline) -> None:
        super().__init__(world.seed)
        self._world: Timeline = world._world if isinstance(world, HeadStart) else world
        self._now = world.now()
        self._has_joined = False
        self._proxies: dict[Worker, Worker] = {}

    def join(self) -> None:
        self.lead, self._has_joined = self._now - self._world.now(), True
        for moment, _, appointment in sorted(self._events):
            self._book(moment, appointment)
        for _, _, worker in self._workers:
            self.employ(worker, worker.due)

    def now(self) -> float:
        return self._world.now() + self.lead if self._has_joined else self._now

    def employ(self, worker: Worker, due: float) -> None:
        if not self._has_joined:
            super().employ(worker, due)
            return
        if worker not in self._proxies:
            self._proxies[worker] = Worker(lambda horizon: worker.work(horizon + self.lead) - self.lead)
        self._world.employ(self._proxies[worker], due - self.lead)

    def _book(self, moment: float, appointment: Appointment) -> None:
        if self._has_joined:
            self._world._book(moment - self.lead, appointment)
        else:
            super()._book(moment, appointment)
