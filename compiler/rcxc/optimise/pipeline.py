"""The optimiser's passes, in order. docs/optimiser.md says what each does."""

from rcxc.diagnostics import did_you_mean
from rcxc.errors import UserError
from rcxc.ir import nodes as ir
from rcxc.optimise.costs import Costs
from rcxc.optimise.manager import PassManager, ProgramPass, RoutinePass, Step
from rcxc.optimise.passes.control_flow_simplification import simplify_control_flow
from rcxc.optimise.passes.copy_coalescing import coalesce_copies
from rcxc.optimise.passes.copy_propagation import propagate_copies
from rcxc.optimise.passes.dead_code_elimination import eliminate_dead_code
from rcxc.optimise.passes.dead_routine_elimination import eliminate_dead_routines
from rcxc.optimise.passes.dead_store_elimination import eliminate_dead_stores
from rcxc.optimise.passes.effect_merging import merge_effects
from rcxc.optimise.passes.float_ranges import propagate_float_ranges
from rcxc.optimise.passes.forward_substitution import substitute_forward
from rcxc.optimise.passes.global_localisation import localise_globals
from rcxc.optimise.passes.inlining import inline_calls
from rcxc.optimise.passes.jump_threading import thread_jumps
from rcxc.optimise.passes.loop_unrolling import unroll_loops
from rcxc.optimise.passes.range_propagation import propagate_ranges
from rcxc.optimise.passes.scalar_replacement import replace_arrays
from rcxc.optimise.passes.scale_elimination import eliminate_scaling

MAX_ROUNDS = 4
HOPELESS_SIZE = 25_000  # No brick holds half of this, so more rounds would only delay the refusal.

ANALYSE: Step = PassManager.analyse  # Recompute the side effects, which passes have since reduced.
CLEAN_UP: Step = PassManager.clean_up_routines  # Repeat `CLEAN_UP_PASSES` on each routine that has changed.
DEAD_CODE = ProgramPass("dead-code-elimination", eliminate_dead_code)
DEAD_ROUTINES = ProgramPass("dead-routine-elimination", eliminate_dead_routines)

CLEAN_UP_PASSES = (
    RoutinePass("copy-propagation", propagate_copies),
    RoutinePass("control-flow-simplification", simplify_control_flow),
    RoutinePass("forward-substitution", substitute_forward),
    RoutinePass("effect-merging", merge_effects),
)
FIRST = (DEAD_ROUTINES, ANALYSE, CLEAN_UP)
ROUND = (
    ProgramPass("inlining", inline_calls),
    DEAD_ROUTINES,
    ProgramPass("scalar-replacement", replace_arrays),
    ANALYSE,
    ProgramPass("dead-store-elimination", eliminate_dead_stores),
    ProgramPass("global-localisation", localise_globals),
    DEAD_CODE,
    CLEAN_UP,
    ProgramPass("jump-threading", thread_jumps),
    CLEAN_UP,
    RoutinePass("copy-coalescing", coalesce_copies),
    RoutinePass("scale-elimination", eliminate_scaling),
    RoutinePass("loop-unrolling", unroll_loops),
    CLEAN_UP,
    DEAD_ROUTINES,
    ANALYSE,
    ProgramPass("float-range-propagation", propagate_float_ranges),
    ProgramPass("range-propagation", propagate_ranges),
    DEAD_CODE,
    CLEAN_UP,
    DEAD_ROUTINES,
)
PASS_NAMES = sorted(
    {step.name for step in CLEAN_UP_PASSES + ROUND if isinstance(step, ProgramPass | RoutinePass)}
)


def require_pass(name: str) -> None:
    if name not in PASS_NAMES:
        hint = did_you_mean(name, PASS_NAMES) or f"the passes are {', '.join(PASS_NAMES)}"
        raise UserError(f"the optimiser has no pass called '{name}'", hint)


def optimise(program: ir.Program, costs: Costs) -> dict[str, str]:
    """Improve a program in place, as its options say. Returns the dump, by file name, if they ask for one."""
    for name in sorted(program.options.disabled_passes):
        require_pass(name)
    manager = PassManager(program, costs, CLEAN_UP_PASSES)
    if program.options.optimise:
        manager.run(FIRST)
        while manager.round < MAX_ROUNDS:
            manager.round += 1
            if not manager.run(ROUND) or manager.program_size() > HOPELESS_SIZE:
                break
    return manager.trace.texts()
