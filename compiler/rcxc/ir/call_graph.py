"""The call graph: which routines call or start which."""

from collections import defaultdict

from rcxc.ir import nodes as ir
from rcxc.ir.walk import routines, statements


def call_sites(program: ir.Program) -> defaultdict[ir.Function, list[ir.Call]]:
    sites: defaultdict[ir.Function, list[ir.Call]] = defaultdict(list)
    for routine in routines(program):
        for stmt in statements(routine.body):
            if isinstance(stmt, ir.Call):
                sites[stmt.function].append(stmt)
    return sites


def callees(body: ir.Body) -> list[ir.Function]:
    """Every function that running this body can enter, directly or not."""
    return [routine for routine in reachable(body, through_starts=False) if isinstance(routine, ir.Function)]


def reachable(body: ir.Body, through_starts: bool = True) -> list[ir.Routine]:
    """Every routine that running this body can call or start, directly or not."""
    found: dict[ir.Routine, None] = {}
    pending = [body]
    while pending:
        for stmt in statements(pending.pop()):
            if isinstance(stmt, ir.Call) or (through_starts and isinstance(stmt, ir.Start)):
                routine = stmt.function if isinstance(stmt, ir.Call) else stmt.task
                if routine not in found:
                    found[routine] = None
                    pending.append(routine.body)
    return list(found)
