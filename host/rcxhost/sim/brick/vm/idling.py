"""Finds the stretches in which a program only repeats itself, so that they need not be run.

The machine's state is noted at some place in the program. If it comes back there without having acted on
the world, it may be in a cycle. One more pass, run on `Drift` numbers, proves that, and shows for how
long: until a deadline falls due, a counter wraps or a sleeper wakes. The passes up to then, or up to a
change in an input that the cycle reads, are added up and not run. Times and counts come out the same.
"""

from typing import NamedTuple, Protocol

from rcxhost.sim.brick.vm.drift import UNLIMITED, Proof

# Microseconds. A look costs time, so each one that gains nothing puts off the next for longer.
USUAL_PATIENCE = 20_000
MOST_PATIENCE = 2_000_000
# A cycle that reads a clock must last a whole number of its ticks. Programs divide ticks into coarser ones.
TICKS_TO_TRY = (1_000, 10_000, 100_000)
MOST_MISMATCHES = 50
WORTHWHILE_PASSES = 4


class Machine(Protocol):
    now: int
    bytecodes: int
    wakes: list[int]  # When each task is to wake, or last did.

    def place(self) -> object:
        """Where the program is, in a form that is quick to compare."""

    def control(self) -> object:
        """All the rest of its state that may change without disturbing the idler, except `data`."""

    def data(self) -> list[list[int]]:
        """The very lists that hold its numbers."""


class Snapshot(NamedTuple):
    now: int
    bytecodes: int
    wakes: list[int]
    control: object
    data: list[list[int]]


class Cycle(NamedTuple):
    """What one pass adds."""

    period: int
    bytecodes: int
    sleepers: list[int]  # The tasks that go to sleep anew in each pass.
    steps: list[tuple[int, int, int]]  # Which list, where in it, and by how much a number changes.


class Idler:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.place: object = None  # The machine calls `review` whenever it is here.
        self.inputs: set[object] = set()  # What it has read since the snapshot.
        self.finest_tick = 0  # Of the clocks that it has read since then.
        self.passes = 0  # How many may be skipped from now on.
        self.next_look = 0
        self._snapshot: Snapshot | None = None
        self._cycle: Cycle | None = None
        self._proof: Proof | None = None
        self._patience = USUAL_PATIENCE
        self._failures = 0
        self._tick_has_worked = False
        self._mismatches = 0

    @property
    def dozes_until(self) -> int:
        assert self._cycle is not None
        return self._machine.now + self.passes * self._cycle.period

    def time(self) -> int:
        """The machine's time, for a clock that the program reads."""
        if self._proof is None or self._cycle is None:
            return self._machine.now
        return self._proof.number(self._machine.now, self._cycle.period)

    def disturb(self) -> None:
        """The program has done something that it cannot be excused from doing again."""
        self.place = self._snapshot = None
        self.next_look = 0 if self._proof else self._machine.now + self._patience

    def look(self) -> None:
        """Between instructions, once `next_look` has come: start afresh from where the machine is."""
        if self._proof is not None:
            self._give_up()
            return
        now = self._machine.now
        # The wait doubles, so that a cycle of any length is found in the end.
        self.next_look = now + (2 * (now - self._snapshot.now) if self._snapshot else USUAL_PATIENCE)
        self.place = self._machine.place()
        self._snapshot = self._take_snapshot()
        self.inputs.clear()
        self.finest_tick = self._mismatches = 0

    def review(self) -> bool:
        """The machine is at `place` again. Says whether it is now dozing."""
        assert self._snapshot is not None
        period = self._machine.now - self._snapshot.now
        if self._proof is not None and self._cycle is not None:
            if period >= self._cycle.period:
                self._conclude(self._snapshot, self._cycle, self._proof)
        elif period and (not self.finest_tick or period % self._tick() == 0):
            self._begin_trial(self._snapshot)
        return self.passes > 0

    def wake(self, moment: int) -> None:
        """Add the whole passes that end by `moment`, and leave the machine as if it had always run."""
        machine, cycle = self._machine, self._cycle
        if self._proof is not None:
            self._give_up()
        elif self.passes and cycle is not None:
            passes = max(0, min(self.passes, (moment - machine.now) // cycle.period))
            machine.now += passes * cycle.period
            machine.bytecodes += passes * cycle.bytecodes
            for task in cycle.sleepers:
                machine.wakes[task] += passes * cycle.period
            data = machine.data()
            for row, column, step in cycle.steps:
                data[row][column] += passes * step
            self.passes = 0
            # One pass is often all that a program needs to see that the news is not for it.
            has_paid = passes >= WORTHWHILE_PASSES
            self._patience = min(cycle.period, USUAL_PATIENCE) if has_paid else self._longer_patience()
        self.disturb()

    def _tick(self) -> int:
        tick = max(self.finest_tick, TICKS_TO_TRY[self._failures % len(TICKS_TO_TRY)])
        return min(tick, TICKS_TO_TRY[-1])  # A slower clock only limits the passes.

    def _longer_patience(self) -> int:
        return min(2 * self._patience, MOST_PATIENCE)

    def _take_snapshot(self) -> Snapshot:
        machine = self._machine
        data = [numbers.copy() for numbers in machine.data()]
        return Snapshot(machine.now, machine.bytecodes, machine.wakes.copy(), machine.control(), data)

    def _sleepers_since(self, earlier: Snapshot) -> list[int] | None:
        """The tasks that have slept since, or None unless all but the data is as it was then."""
        machine = self._machine
        if machine.control() != earlier.control:
            return None
        sleepers = []
        for task, (before, after) in enumerate(zip(earlier.wakes, machine.wakes, strict=True)):
            if after - before == machine.now - earlier.now:
                sleepers.append(task)
            elif after != before or earlier.now < after <= machine.now:
                return None
        return sleepers

    def _begin_trial(self, earlier: Snapshot) -> None:
        sleepers = self._sleepers_since(earlier)
        if sleepers is None:
            self._mismatches += 1
            if self._mismatches > MOST_MISMATCHES:
                self._give_up()
            return
        later = self._snapshot = self._take_snapshot()
        steps = [
            (row, column, after - before)
            for row, (old, new) in enumerate(zip(earlier.data, later.data, strict=True))
            if old != new
            for column, (before, after) in enumerate(zip(old, new, strict=True))
            if before != after
        ]
        period = later.now - earlier.now
        cycle = self._cycle = Cycle(period, later.bytecodes - earlier.bytecodes, sleepers, steps)
        if not self.finest_tick and not steps:
            self._doze(cycle, UNLIMITED)
            return
        proof = self._proof = Proof()
        self.next_look = later.now + period + 1
        data = self._machine.data()
        for row, column, step in steps:
            data[row][column] = proof.number(data[row][column], step)

    def _conclude(self, start: Snapshot, cycle: Cycle, proof: Proof) -> None:
        expected = start.data
        for row, column, step in cycle.steps:
            expected[row][column] = proof.number(expected[row][column] + step, step)
        # Numbers that are equal now, but drift apart, leave the proof no passes.
        holds = (
            self._machine.now - start.now == cycle.period
            and self._machine.bytecodes - start.bytecodes == cycle.bytecodes
            and self._sleepers_since(start) == cycle.sleepers
            and self._machine.data() == expected
        )
        passes = proof.passes  # Ending the trial asks for plain values, which spoils the proof.
        if holds and passes >= WORTHWHILE_PASSES:
            self._end_trial()
            self._tick_has_worked = passes * cycle.period >= MOST_PATIENCE
            self._doze(cycle, passes)
        else:
            # A tick that has just proved a long rest gets a second chance: a coarser one makes trials longer.
            self._failures += not self._tick_has_worked
            self._tick_has_worked = False
            self._give_up()

    def _doze(self, cycle: Cycle, passes: int) -> None:
        now = self._machine.now
        for task, wake in enumerate(self._machine.wakes):
            if wake > now and task not in cycle.sleepers:
                passes = min(passes, (wake - now - 1) // cycle.period)
        self.passes = passes
        self.disturb()

    def _end_trial(self) -> None:
        if self._proof is not None:
            self._proof = None
            for numbers in self._machine.data():
                numbers[:] = map(int, numbers)

    def _give_up(self) -> None:
        self._end_trial()
        self._patience = self._longer_patience()
        self.disturb()
