"""Fixes what each operation checks, before the optimiser runs.

Arithmetic comes from the front end as checked. Here it gets the width of the target's `int`.
"""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.nodes import FloatOp, Type
from rcxc.ir.rewrite import map_all_expressions
from rcxc.ir.walk import routines, storage_in

_CARRIES_INFINITY = (FloatOp.ADD, FloatOp.SUBTRACT, FloatOp.MULTIPLY, FloatOp.DIVIDE)


def insert_checks(program: ir.Program) -> None:
    int_type = program.capabilities.int_type

    def checked(expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Binary() | ir.Unary() | ir.ToInt() | ir.Elapsed():
                return replace(expr, type=int_type)
            case ir.Element(ir.LookupTable() as table) if table.type is not Type.FLOAT:
                return replace(expr, sequence=replace(table, type=int_type))
            case ir.FloatBinary() if expr.op in _CARRIES_INFINITY:
                return _with_one_float_check(expr)
        return expr

    for routine in routines(program):
        for storage in storage_in(routine):
            if not isinstance(storage, ir.Watch) and storage.type is not Type.FLOAT:
                storage.type = int_type
        routine.body = map_all_expressions(routine.body, checked)


def _with_one_float_check(expr: ir.FloatBinary) -> ir.FloatBinary:
    """An infinite operand gives a result that is not finite either, unless it is a divisor."""

    def covered(operand: ir.Expr) -> ir.Expr:
        if isinstance(operand, ir.FloatBinary) and operand.span[:2] == expr.span[:2]:
            return replace(operand, is_checked=False)
        return operand

    right = expr.right if expr.op is FloatOp.DIVIDE else covered(expr.right)
    return replace(expr, left=covered(expr.left), right=right)
