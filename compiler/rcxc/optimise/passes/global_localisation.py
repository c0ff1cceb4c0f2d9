"""Make locals of the globals that only one routine reads, and drop first values that nobody can see."""

from collections import defaultdict

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import can_drop
from rcxc.ir.rewrite import rename, same_or_new
from rcxc.ir.walk import routines
from rcxc.optimise.analysis.liveness import Liveness
from rcxc.optimise.analysis.sharing import Routine, Sharing, Storage, direct_access


def demote_globals(program: ir.Program, sharing: Sharing) -> None:
    """Writes that other routines made stay behind, unread."""
    readers: defaultdict[Storage, list[Routine]] = defaultdict(list)
    writers: defaultdict[Storage, list[Routine]] = defaultdict(list)
    direct = {routine: direct_access(routine.body) for routine in routines(program)}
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
        demoted = {var for var in private if routine is sharing.main or not at_entry & liveness.bit(var)}
        setup: list[ir.Stmt] = []
        if isinstance(routine, ir.Task) and routine not in sharing.interruptible:
            # It runs once, so it can set its own first values.
            for var, first in first_values.items():
                if var in private and var not in demoted and set(writers[var]) <= {routine, sharing.main}:
                    demoted.add(var)
                    setup.append(first)
        if demoted:
            routine.body = _as_locals((*setup, *routine.body), demoted)


def drop_overwritten_globals(sharing: Sharing) -> None:
    """While the top-level code runs alone, a global that it sets twice needs only the second value."""
    body = sharing.main.body
    unread: dict[Storage, int] = {}
    dropped = set()
    for index, stmt in enumerate(body):
        access = sharing.through_calls((stmt,))
        if access.starts:
            break
        for storage in access.reads:
            unread.pop(storage, None)
        if isinstance(stmt, ir.Assign) and stmt.var.is_global:
            if stmt.var in unread:
                dropped.add(unread.pop(stmt.var))
            if can_drop(stmt.value):
                unread[stmt.var] = index
    sharing.main.body = same_or_new(body, [stmt for index, stmt in enumerate(body) if index not in dropped])


def _first_values(sharing: Sharing) -> dict[ir.Var, ir.Assign]:
    """The globals whose last write by the top-level code is sure to happen, and is of a constant."""
    values: dict[ir.Var, ir.Assign] = {}
    for stmt in sharing.main.body:
        if isinstance(stmt, ir.Assign) and isinstance(stmt.value, ir.Const):
            values[stmt.var] = stmt
        elif values:
            for storage in direct_access((stmt,)).writes:
                if isinstance(storage, ir.Var):
                    values.pop(storage, None)
    return values


def _as_locals(body: ir.Body, variables: set[ir.Var]) -> ir.Body:
    fresh = {var: ir.Var(var.name, var.span) for var in variables}
    return rename(body, lambda var: fresh.get(var, var))
