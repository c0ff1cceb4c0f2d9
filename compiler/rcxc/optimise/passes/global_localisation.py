"""Localisation of globals: one that only a single routine reads becomes a local of that routine."""

from collections import defaultdict

from rcxc.ir import nodes as ir
from rcxc.ir.rewrite import rename
from rcxc.ir.walk import routines
from rcxc.optimise.analysis.liveness import Liveness
from rcxc.optimise.analysis.sharing import Sharing, direct_access
from rcxc.optimise.manager import PassManager


def localise_globals(manager: PassManager) -> None:
    """Other routines' writes to the global are left for dead code elimination."""
    sharing = manager.sharing
    readers: defaultdict[ir.Storage, list[ir.Routine]] = defaultdict(list)
    writers: defaultdict[ir.Storage, list[ir.Routine]] = defaultdict(list)
    direct = {routine: direct_access(routine.body) for routine in routines(manager.program)}
    for routine, access in direct.items():
        for storage in access.reads:
            readers[storage].append(routine)
        for storage in access.writes:
            writers[storage].append(routine)
    first_values = _first_values(sharing)
    for routine, access in direct.items():
        disturbed = sharing.volatile(routine).union(
            *(sharing.access[callee].writes for callee in access.calls)
        )
        private = {
            var
            for var in access.reads - disturbed
            if isinstance(var, ir.Var) and var.is_global and len(readers[var]) == 1
        }
        if not private:
            continue
        liveness = Liveness()
        at_entry = liveness.live_before(routine.body)
        localised = {var for var in private if routine is sharing.main or not at_entry & liveness.bit(var)}
        setup: list[ir.Stmt] = []
        if isinstance(routine, ir.Task) and routine not in sharing.interruptible:
            # The task runs only once, so it can initialise these itself.
            for var, first in first_values.items():
                if var in private and var not in localised and set(writers[var]) <= {routine, sharing.main}:
                    localised.add(var)
                    setup.append(first)
        if localised:
            routine.body = _as_locals((*setup, *routine.body), localised)


def _first_values(sharing: Sharing) -> dict[ir.Var, ir.Assign]:
    """The globals whose last write in the top-level code is an unconditional one of a constant."""
    values: dict[ir.Var, ir.Assign] = {}
    for stmt in sharing.main.body:
        if isinstance(stmt, ir.Assign) and isinstance(stmt.value, ir.Const | ir.FloatConst):
            values[stmt.var] = stmt
        elif values:
            for storage in direct_access((stmt,)).writes:
                if isinstance(storage, ir.Var):
                    values.pop(storage, None)
    return values


def _as_locals(body: ir.Body, variables: set[ir.Var]) -> ir.Body:
    fresh = {var: ir.Var(var.name, var.span, type=var.type) for var in variables}
    return rename(body, lambda var: fresh.get(var, var))
