"""Stopwatches, any number of them, from one fast timer and the brick's clock.

A fast timer wraps after 327 s, and a slow one after 54.6 minutes, so a watch also stores the minute at which
its ticks expire. Timer 0 runs free, and serves most watches. A watch that is only ever compared with one
constant gets one of the other timers to itself, which makes that comparison a single test.

The firmware makes a fast timer from a slow one and the time since its last step, and reads the two with
interrupts on. If the slow timer steps in between, the reading is torn: it is a tenth of a second early.
"""

import math
from collections import defaultdict
from collections.abc import Callable

from rcxc.backends.lego.analysis.program_facts import ProgramFacts
from rcxc.backends.lego.instructions import DEAD_ENDS, Input, Instr, Reg, Routine
from rcxc.backends.lego.lowering.emitter import Emitter
from rcxc.backends.lego.lowering.storage import Storage
from rcxc.formats import limits
from rcxc.formats.opcodes import Op, Source
from rcxc.ir.nodes import INT_MAX, Relation, Watch

TICKS = Input(Source.FAST_TIMER, 0)
TENTHS = Input(Source.TIMER, 0)
MINUTES = Input(Source.WATCH)
TRUSTED_MINUTES = 3  # Two to three real ones: more than 32767 ms, and less than the timer's period.
SAFE_MS = 280_000
TICK_MASK = limits.TIMER_PERIOD - 1
TICKS_PER_SECOND = 1000 // limits.TICK_MS
MARGIN_SECONDS = 100  # Larger than the error of a time in whole minutes.
NEAR_TICKS = 13_000  # Near is from two minutes before to three after, which one period of the timer spans.
LONGEST_SEARCH = 200

Duration = Callable[[Instr], float]  # In milliseconds, at most.


class Stopwatches:
    def __init__(self, facts: ProgramFacts, storage: Storage, out: Emitter) -> None:
        self._storage = storage
        self._out = out
        self._is_brief = facts.trip_counts.worst_case.milliseconds < SAFE_MS
        # Tests that are needless soon after a look at their watch, and the measure of "soon".
        self._precautions: dict[Instr, tuple[Reg, Duration]] = {}
        # The edges (an instruction, and whether it jumped) on which a watch is at most 32767 ms old.
        self._young: dict[tuple[Instr, bool], Reg] = {}
        self._timers: dict[Watch, tuple[int, int]] = {}  # Its timer, and the ticks that it is compared with.
        for watch, uses in sorted(facts.thresholds.items(), key=lambda item: not facts.is_fixed(item[0])):
            only = next(iter(uses)) if len(uses) == 1 else None
            if only and len(self._timers) + 1 < limits.TIMERS and facts.has_one_copy(watch):
                self._timers[watch] = (len(self._timers) + 1, _in_ticks(only))

    def ticks(self) -> Reg:
        """The free timer, never torn."""
        out = self._out
        again = out.place()
        tenths, ticks = out.copy(TENTHS), out.copy(TICKS)
        out.branch(TENTHS, Relation.NOT_EQUAL, tenths, again)
        return ticks

    def restart(self, watch: Watch) -> None:
        out = self._out
        mark, expiry = self._state(watch)
        minute = out.compute(MINUTES, (Op.ADD, TRUSTED_MINUTES))
        if watch in self._timers:
            timer, ticks = self._timers[watch]
            again = out.place()
            out.emit(Op.CLEAR_TIMER, timer)  # It keeps its phase, and may read up to 10 now.
            now = out.copy(Input(Source.FAST_TIMER, timer))
            out.branch(Input(Source.TIMER, timer), Relation.NOT_EQUAL, 0, again)
            out.emit(Op.ADD, now, ticks)
        else:
            now = self.ticks()
        out.set(mark, now)
        self._young[out.emit(Op.SET, expiry, minute), False] = expiry

    def branch(self, watch: Watch, milliseconds: int, has_reached: bool, target: Instr) -> None:
        out = self._out
        mark, expiry = self._state(watch)
        skip = out.label()
        if_reached = target if has_reached else skip
        self._test_age(expiry, if_reached)
        relation = Relation.GREATER_EQUAL if has_reached else Relation.LESS
        if watch in self._timers:
            timer = Input(Source.FAST_TIMER, self._timers[watch][0])
            # Of two looks in a row, at most one is torn. A loop that polls makes its second look anyway.
            self._precautions[out.branch(timer, Relation.GREATER_EQUAL, mark, if_reached)] = expiry, _pause
            test = out.branch(timer, relation, mark, target)
        else:
            test = out.branch(self._ticks(mark), relation, _in_ticks(milliseconds), target)
        self._young[test, not has_reached] = expiry
        out.place(skip)

    def milliseconds(self, watch: Watch) -> Reg:
        out = self._out
        mark, expiry = self._state(watch)
        full, done = out.label(), out.label()
        self._test_age(expiry, full)
        result = self._ticks(mark)
        self._young[out.branch(result, Relation.GREATER, INT_MAX // limits.TICK_MS, full), False] = expiry
        out.emit(Op.MULTIPLY, result, limits.TICK_MS)
        out.jump(done)
        out.place(full)
        out.set(result, INT_MAX)
        out.place(done)
        return result

    def milliseconds_after(self, watch: Watch, skipped: int) -> Reg:
        """Whole minutes say whether the time is near the end of those skipped. There the ticks decide."""
        out = self._out
        mark, expiry = self._state(watch)
        early, full, done = out.label(), out.label(), out.label()
        minute = skipped // 60_000 - TRUSTED_MINUTES
        minutes = out.compute(MINUTES, (Op.SUBTRACT, expiry))
        out.branch(minutes, Relation.LESS, minute, early)
        out.branch(minutes, Relation.GREATER, minute + 2, full)
        shift = (NEAR_TICKS - skipped // limits.TICK_MS) & TICK_MASK
        result = out.compute(
            self._ticks(mark), (Op.ADD, shift), (Op.AND, TICK_MASK), (Op.SUBTRACT, NEAR_TICKS)
        )
        out.branch(result, Relation.LESS, 0, early)
        out.branch(result, Relation.GREATER, INT_MAX // limits.TICK_MS, full)
        out.emit(Op.MULTIPLY, result, limits.TICK_MS)
        for label, value in ((early, 0), (full, INT_MAX)):
            out.jump(done)
            out.place(label)
            out.set(result, value)
        out.place(done)
        return result

    def seconds(self, watch: Watch) -> Reg:
        out = self._out
        mark, expiry = self._state(watch)
        if self._is_brief:
            return out.compute(self._ticks(mark), (Op.DIVIDE, TICKS_PER_SECOND))
        # Tasks take turns by the bytecode, so reading the pair in the order of writing never splits it.
        start, end = out.non_volatile(mark), out.non_volatile(expiry)
        now = self.ticks()
        minutes = out.compute(MINUTES, (Op.SUBTRACT, end), (Op.ADD, TRUSTED_MINUTES))
        # Whole minutes give the time roughly, and the ticks, which wrap, say how far off that is.
        correction = out.compute(
            minutes,
            (Op.MULTIPLY, -60 * TICKS_PER_SECOND),
            (Op.ADD, now),
            (Op.SUBTRACT, start),
            (Op.ADD, MARGIN_SECONDS * TICKS_PER_SECOND),
            (Op.AND, TICK_MASK),
            (Op.DIVIDE, TICKS_PER_SECOND),
        )
        result = out.compute(minutes, (Op.MULTIPLY, 60), (Op.SUBTRACT, MARGIN_SECONDS), (Op.ADD, correction))
        full, done = out.label(), out.label()
        out.branch(minutes, Relation.GREATER, (INT_MAX + MARGIN_SECONDS) // 60 + 1, full)
        out.branch(result, Relation.GREATER_EQUAL, 0, done)
        out.place(full)
        out.set(result, INT_MAX)
        out.place(done)
        return result

    def drop_needless_tests(self, routine: Routine) -> None:
        """Drop the test for expiry, and the second look, where the last look was recent, as in a poll."""
        if self._precautions.keys().isdisjoint(routine.code):
            return
        sources: dict[Instr, list[tuple[Instr, bool]]] = defaultdict(list)
        for instr, following in zip(routine.code, routine.code[1:], strict=False):
            if instr.op not in DEAD_ENDS:
                sources[following].append((instr, False))
            if instr.target:
                sources[instr.target].append((instr, True))

        def age(instr: Instr, expiry: Reg, time: Duration, known: dict[Instr, float]) -> float:
            if instr not in known:
                known[instr] = math.inf  # If the search comes back here, it has found a loop.
                if instr is not routine.code[0] and len(known) < LONGEST_SEARCH:
                    edges = [edge for edge in sources[instr] if self._young.get(edge) is not expiry]
                    known[instr] = max((age(i, expiry, time, known) + time(i) for i, _ in edges), default=0)
            return known[instr]

        routine.code = [
            instr
            for instr in routine.code
            if instr not in self._precautions or age(instr, *self._precautions[instr], {}) > SAFE_MS
        ]

    def _state(self, watch: Watch) -> list[Reg]:
        mark = "deadline" if watch in self._timers else "start"
        return self._storage.regs(watch, [f"{watch.name}.{mark}", f"{watch.name}.minute"])

    def _test_age(self, expiry: Reg, if_old: Instr) -> None:
        if not self._is_brief:
            test = self._out.branch(MINUTES, Relation.GREATER_EQUAL, expiry, if_old)
            self._precautions[test] = expiry, _duration

    def _ticks(self, mark: Reg) -> Reg:
        start = self._out.non_volatile(mark)  # Before the timer, or a restart could put it in the future.
        return self._out.compute(self.ticks(), (Op.SUBTRACT, start), (Op.AND, TICK_MASK))


def _in_ticks(milliseconds: int) -> int:
    return -(-milliseconds // limits.TICK_MS)


def _pause(instr: Instr) -> float:
    return math.inf if instr.op in (Op.WAIT, Op.CALL) else 0


def _duration(instr: Instr) -> float:
    if instr.op is Op.WAIT:
        ticks = instr.args[0]
        return ticks * limits.TICK_MS if type(ticks) is int else INT_MAX
    return math.inf if instr.op is Op.CALL else limits.TICK_MS
