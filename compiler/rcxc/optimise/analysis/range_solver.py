"""Interprocedural range analysis: walk each routine until the summaries reach a fixed point."""

from collections import Counter
from collections.abc import Hashable, Iterable

from rcxc.ir import nodes as ir
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.value_ranges import LoopInfo, RangeAnalysis
from rcxc.optimise.analysis.widening import Summaries

MAX_WALKS = 24  # Of one routine or loop. After that, all that it writes gets the full range.


class RangeSolver:
    def __init__(self, infos: dict[ir.Routine, RoutineInfo], int_type: ir.Type) -> None:
        self.summaries = Summaries(int_type)
        self.loops: dict[ir.Label, LoopInfo] = {}
        self.contributions: dict[ir.Routine, dict[Hashable, ir.Bounds]] = {}
        self._infos = infos
        self._walks: Counter[ir.Routine | ir.Label] = Counter()

    def solve(self) -> None:
        self.summaries.stale.update(routine for routine in self._infos if isinstance(routine, ir.Task))
        while self.summaries.stale:
            for routine in self._infos:
                if routine in self.summaries.stale:
                    self.walk(routine)
                    self.count_walk(routine, self.contributions[routine])
        self.summaries.narrow(self.contributions.values())

    def count_walk(self, walked: ir.Routine | ir.Label, keys: Iterable[Hashable]) -> None:
        self._walks[walked] += 1
        if self._walks[walked] >= MAX_WALKS:
            self.summaries.widen_fully(keys)

    def walk(self, routine: ir.Routine) -> None:
        self.summaries.stale.discard(routine)
        walker = _Walker(self._infos[routine], self)
        self.contributions[routine] = walker.contributions
        walker.body(routine.body)
        self.summaries.grow(walker.contributions)


class _Walker(RangeAnalysis):
    def __init__(self, info: RoutineInfo, solver: RangeSolver) -> None:
        super().__init__(info, solver.summaries, solver.loops)
        self._solver = solver
        self._has_grown: set[ir.Label] = set()

    def enter_call(self, function: ir.Function) -> None:
        if function not in self._solver.contributions:
            self._solver.walk(function)

    def loop(self, loop: ir.Loop) -> ir.Body:
        """Summaries persist, so an inner loop is walked again only if they grew. Nesting stays cheap."""
        mark = self.mark()
        while True:
            self._has_grown.discard(loop.label)
            super().loop(loop)
            if loop.label not in self._has_grown:
                return (loop,)
            self.undo(mark)
            self.is_reachable = True

    def repeat_loop(self, loop: ir.Loop) -> None:
        values: dict[Hashable, ir.Bounds] = {
            (loop.label, var): self.variable(var) for var in self.loops[loop.label].carried
        }
        self.contributions.update(values)
        if self._solver.summaries.grow(values):
            self._has_grown.add(loop.label)
            self._solver.count_walk(loop.label, values)
