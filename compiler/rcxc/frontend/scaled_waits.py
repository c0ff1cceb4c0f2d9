"""Splits `wait(seconds * 1000)`, where `seconds` is a run-time value, into waits that each fit 16 bits.

Where the number is known to be small, the optimiser leaves just the last one.
"""

from collections import Counter

from rcxc.ir import nodes as ir
from rcxc.ir import walk
from rcxc.ir.rewrite import map_statements


def split_scaled_waits(routine: ir.Routine) -> None:
    statements = list(walk.statements(routine.body))
    waits = [s for s in statements if isinstance(s, ir.Wait) and not isinstance(s.milliseconds, ir.Const)]
    if not waits:
        return
    assignments = [stmt for stmt in statements if isinstance(stmt, ir.Assign)]
    loads, writes = walk.loads_in(routine.body), Counter(stmt.var for stmt in assignments)
    writes.update(routine.parameters if isinstance(routine, ir.Function) else ())
    writes.update(var for stmt in statements if isinstance(stmt, ir.Call) for var in stmt.results)
    # A local with one write and one read can hold the unscaled value instead.
    single_use = {s.var: s for s in assignments if loads[s.var] == writes[s.var] == 1 and not s.var.is_global}
    replacements: dict[int, ir.Stmt | ir.Body] = {}
    for wait in waits:
        time, source = wait.milliseconds, None
        while isinstance(time, ir.Load) and time.var in single_use:
            source = single_use.pop(time.var)
            time = source.value
        match time:
            case ir.Binary(ir.BinaryOp.MULTIPLY, count, ir.Const(unit)) | ir.Binary(
                ir.BinaryOp.MULTIPLY, ir.Const(unit), count
            ) if source and unit > 1:
                replacements[id(source)] = ir.Assign(source.var, count, source.span)
                replacements[id(wait)] = _in_steps(wait, unit)
    routine.body = map_statements(routine.body, lambda stmt: replacements.get(id(stmt), stmt))


def _in_steps(wait: ir.Wait, unit: int) -> ir.Body:
    span, most = wait.span, ir.Const(ir.INT_MAX // unit)
    left = ir.Load(ir.Var("time_left", span))
    step = (
        ir.Wait(ir.Const(most.value * unit), span),
        ir.Assign(left.var, ir.Binary(ir.BinaryOp.SUBTRACT, left, most, span), span),
    )
    return (
        ir.Assign(left.var, wait.milliseconds, span),
        ir.Loop(ir.Label("long_wait"), ir.Compare(ir.Relation.GREATER, left, most), step, (), span),
        ir.Wait(ir.Binary(ir.BinaryOp.MULTIPLY, left, ir.Const(unit), span), span),
    )
