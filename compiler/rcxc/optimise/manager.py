"""The pass manager: it runs the passes that are enabled, and holds the analyses that they share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rcxc.ir import nodes as ir
from rcxc.ir.walk import routines
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.sharing import Sharing
from rcxc.optimise.costs import Costs, size
from rcxc.optimise.trace import Trace

MAX_CLEAN_UP_ROUNDS = 6


class RoutinePass(NamedTuple):
    """Rewrites one routine's body, and returns the same object if it changes nothing."""

    name: str
    rewrite: Callable[[ir.Body, RoutineInfo], ir.Body]

    def run(self, manager: PassManager) -> None:
        for routine in routines(manager.program):
            routine.body = self.rewrite(routine.body, manager.infos[routine])


class ProgramPass(NamedTuple):
    """Changes the whole program in place."""

    name: str
    run: Callable[[PassManager], None]


Step = RoutinePass | ProgramPass | Callable[["PassManager"], None]


class PassManager:
    def __init__(self, program: ir.Program, costs: Costs, clean_up: Iterable[RoutinePass]) -> None:
        self.program = program
        self.costs = costs
        self.round = 0
        self.trace = Trace(program)
        self._clean_up = [each for each in clean_up if self.is_enabled(each.name)]
        self._last_bodies: dict[tuple[str, ir.Routine], ir.Body] = {}

    def is_enabled(self, name: str) -> bool:
        return name not in self.program.options.disabled_passes

    def run(self, steps: Iterable[Step]) -> bool:
        """Says whether the program changed."""
        before = [routine.body for routine in routines(self.program)]
        for step in steps:
            if not isinstance(step, RoutinePass | ProgramPass):
                step(self)
            elif self.is_enabled(step.name):
                step.run(self)
                self.trace.after_pass(step.name, self.round)
        return before != [routine.body for routine in routines(self.program)]

    def analyse(self) -> None:
        """`infos` has the tasks first, and then callers before callees."""
        self.sharing = Sharing(self.program)
        in_order: list[ir.Routine] = [*self.program.tasks, *reversed(self.program.functions)]
        int_type = self.program.capabilities.int_type
        self.infos = {
            routine: RoutineInfo(routine, self.sharing, self.costs, int_type) for routine in in_order
        }

    def program_size(self) -> int:
        return sum(size(routine.body, self.costs) for routine in routines(self.program))

    def changed_routines(self, visitor: str) -> Iterator[ir.Routine]:
        """The routines that have changed since this visitor last finished with them."""
        for routine in routines(self.program):
            if routine.body is not self._last_bodies.get((visitor, routine)):
                yield routine
                self._last_bodies[visitor, routine] = routine.body

    def clean_up_routines(self) -> None:
        for routine in self.changed_routines("clean-up"):
            for name, body in self._clean_up_steps(routine.body, self.infos[routine]):
                routine.body = body
                self.trace.after_pass(name, self.round, routine)

    def cleaned_up(self, body: ir.Body, info: RoutineInfo) -> ir.Body:
        """For a pass that needs to see what its new code comes to."""
        return [body, *(changed for _, changed in self._clean_up_steps(body, info))][-1]

    def _clean_up_steps(self, body: ir.Body, info: RoutineInfo) -> Iterator[tuple[str, ir.Body]]:
        """Repeat the clean-up passes to a fixed point, and yield each change with its pass's name."""
        idle = 0
        for name, rewrite in self._clean_up * MAX_CLEAN_UP_ROUNDS:
            if (changed := rewrite(body, info)) is not body:
                body, idle = changed, 0
                yield name, body
            elif (idle := idle + 1) == len(self._clean_up):
                return
