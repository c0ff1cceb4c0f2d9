"""Storage narrowing: each variable, list and table gets the narrowest type that holds what is read from it.

It comes after all passes, for the back ends that gain from it. A store may then truncate its value, since
one that does not fit is never read.
"""

from dataclasses import replace

from rcxc.ir import nodes as ir
from rcxc.ir.bounds import bounds, join
from rcxc.ir.nodes import Bounds, Type
from rcxc.ir.rewrite import map_all_expressions
from rcxc.ir.walk import routines
from rcxc.types import narrowest


def narrow_storage(program: ir.Program) -> None:
    loaded: dict[ir.Var | ir.Array, Bounds] = {}

    def visit(expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Load(storage) | ir.Element(ir.Array() as storage) if storage.type is not Type.FLOAT:
                loaded[storage] = join(loaded.get(storage, bounds(expr)), bounds(expr))
            case ir.Element(ir.LookupTable() as table) if table.type is not Type.FLOAT and table.values:
                values = Bounds(int(min(table.values)), int(max(table.values)))
                return replace(expr, sequence=replace(table, type=narrowest(values)))
        return expr

    for routine in routines(program):
        routine.body = map_all_expressions(routine.body, visit)
    for storage, values in loaded.items():
        storage.type = narrowest(values)
