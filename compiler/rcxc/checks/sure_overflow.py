"""Overflow that is sure to happen at the top level. Found here, as the optimiser drops unused results."""

from rcxc.diagnostics import error_at
from rcxc.ir import nodes as ir
from rcxc.ir import walk
from rcxc.ir.bounds import binary_bounds, bounds, meet, unary_bounds

LARGE_VALUES = "scale it down, or count in larger units"

Known = dict[ir.Var, ir.Bounds]


def refuse_sure_overflow(program: ir.Program) -> None:
    known: Known = {}
    for stmt in program.tasks[0].body:
        ranges = [] if isinstance(stmt, ir.Loop) else [_range(expr, known) for expr in walk.expressions(stmt)]
        for inner in walk.statements((stmt,)):
            if isinstance(inner, ir.Assign):
                known.pop(inner.var, None)
        if isinstance(stmt, ir.Assign) and not stmt.var.is_global:
            known[stmt.var] = ranges[0]


def _range(expr: ir.Expr, known: Known) -> ir.Bounds:
    match expr:
        case ir.Load():
            return known.get(expr.var, ir.ANY_INT)
        case ir.Unary():
            exact = unary_bounds(expr.op, _range(expr.operand, known))
        case ir.Binary():
            exact = binary_bounds(expr.op, _range(expr.left, known), _range(expr.right, known))
        case _:
            # Only the first operand of a `Logical` or a `Select` is sure to be evaluated.
            for operand in walk.operands(expr)[: 2 if isinstance(expr, ir.Compare) else 1]:
                _range(operand, known)
            return bounds(expr)
    if (possible := meet(exact, ir.ANY_INT)) is None:
        raise error_at(expr.span, f"overflow: {ir.Fault.OVERFLOW.value}", LARGE_VALUES)
    return possible
