"""Passes that make the IR smaller and faster, for every target."""

from rcxc.checks.sure_faults import refuse_sure_faults
from rcxc.ir import nodes as ir
from rcxc.ir.walk import routines
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.analysis.sharing import Sharing
from rcxc.optimise.costs import Costs, size
from rcxc.optimise.passes.assignment_sinking import sink_assignments
from rcxc.optimise.passes.copy_coalescing import coalesce_copies
from rcxc.optimise.passes.dead_code_elimination import eliminate_dead_code
from rcxc.optimise.passes.dead_routine_elimination import eliminate_dead_routines
from rcxc.optimise.passes.dead_store_elimination import eliminate_dead_stores
from rcxc.optimise.passes.global_localisation import localise_globals
from rcxc.optimise.passes.inlining import inline_calls
from rcxc.optimise.passes.jump_threading import thread_jumps
from rcxc.optimise.passes.loop_unrolling import unroll_loops
from rcxc.optimise.passes.range_propagation import propagate_ranges
from rcxc.optimise.passes.scalar_replacement import replace_arrays
from rcxc.optimise.passes.scale_elimination import eliminate_scaling
from rcxc.optimise.tidy import tidy

MAX_ROUNDS = 4
HOPELESS_SIZE = 25_000  # No brick holds half of this, so more rounds would only delay the refusal.


def optimise(program: ir.Program, costs: Costs) -> None:
    """Improve a program in place. Raises `CompileError` for a fault that is sure to happen."""
    optimiser = _Optimiser(program, costs)
    for number in range(MAX_ROUNDS):
        # Hoisting trades a variable for time. It is done once, when inlining has shown what is in each loop.
        if not optimiser.run_round(hoist=number == 1 and costs.growth > 0):
            break
        if optimiser.program_size() > HOPELESS_SIZE:
            break
    refuse_sure_faults(program)


class _Optimiser:
    def __init__(self, program: ir.Program, costs: Costs) -> None:
        self._program = program
        self._costs = costs
        self._tidied: dict[ir.Routine, ir.Body] = {}
        self._split: dict[ir.Routine, ir.Body] = {}
        self._analyse()
        self._tidy()

    def run_round(self, hoist: bool) -> bool:
        """Says whether another round may find more."""
        program = self._program
        before = [routine.body for routine in routines(program)]
        inline_calls(program, self._infos, self._costs)
        eliminate_dead_routines(program)
        replace_arrays(program)
        self._analyse()
        eliminate_dead_stores(self._sharing)
        localise_globals(program, self._sharing)
        eliminate_dead_code(program)
        self._tidy()
        whole = self.program_size()
        for routine in routines(program):
            if routine.body is not self._split.get(routine):
                routine.body = self._split[routine] = thread_jumps(routine.body, self._infos[routine], whole)
        self._tidy()
        for routine in routines(program):
            info = self._infos[routine]
            parameters = routine.parameters if isinstance(routine, ir.Function) else ()
            body = eliminate_scaling(coalesce_copies(routine.body, parameters), parameters)
            routine.body = unroll_loops(sink_assignments(body, info), info)
        self._tidy()
        self._analyse()
        propagate_ranges(self._infos, hoist)
        eliminate_dead_code(program)
        self._tidy()
        eliminate_dead_routines(program)
        return before != [routine.body for routine in routines(program)]

    def program_size(self) -> int:
        return sum(size(routine.body, self._costs) for routine in routines(self._program))

    def _analyse(self) -> None:
        program = self._program
        eliminate_dead_routines(program)
        self._sharing = Sharing(program)
        in_order: list[ir.Routine] = [*program.tasks, *reversed(program.functions)]
        self._infos = {routine: RoutineInfo(routine, self._sharing, self._costs) for routine in in_order}

    def _tidy(self) -> None:
        for routine in routines(self._program):
            if routine.body is not self._tidied.get(routine):
                routine.body = self._tidied[routine] = tidy(routine.body, self._infos[routine])
