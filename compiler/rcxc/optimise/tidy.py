"""The passes that work within one routine, repeated until they find nothing more."""

from collections.abc import Callable

from rcxc.ir import nodes as ir
from rcxc.optimise.copies import propagate_copies
from rcxc.optimise.effects import merge_effects
from rcxc.optimise.forwarding import forward_values
from rcxc.optimise.scope import Scope
from rcxc.optimise.structure import restructure

MAX_ROUNDS = 6


def tidy(body: ir.Body, scope: Scope) -> ir.Body:
    passes: list[Callable[[ir.Body], ir.Body]] = [
        lambda body: propagate_copies(body, scope),
        restructure,
        lambda body: forward_values(body, scope),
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
