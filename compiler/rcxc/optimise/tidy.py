"""The passes that work within one routine, repeated until they find nothing more."""

from collections.abc import Callable

from rcxc.ir import nodes as ir
from rcxc.optimise.analysis.routine_info import RoutineInfo
from rcxc.optimise.passes.control_flow_simplification import simplify_control_flow
from rcxc.optimise.passes.copy_propagation import propagate_copies
from rcxc.optimise.passes.effect_merging import merge_effects
from rcxc.optimise.passes.forward_substitution import substitute_forward

MAX_ROUNDS = 6


def tidy(body: ir.Body, info: RoutineInfo) -> ir.Body:
    passes: list[Callable[[ir.Body], ir.Body]] = [
        lambda body: propagate_copies(body, info),
        simplify_control_flow,
        lambda body: substitute_forward(body, info),
        merge_effects,
    ]
    idle = 0
    for run in passes * MAX_ROUNDS:
        changed = run(body)
        idle = idle + 1 if changed is body else 0
        body = changed
        if idle == len(passes):
            break
    return body
